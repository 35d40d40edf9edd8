// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(min: number, max = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} ${max === Infinity ? 'up' : `to ${max}`}.`);
  };
}

/** For an option that may repeat. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
