// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(min: number, max = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} ${max === Infinity ? 'up' : `to ${max}`}.`);
  };
}

export function decimalNumber(min = -Infinity): (text: string) => number {
  return (text) => {
    const value = Number(text.trim() || NaN);
    if (Number.isFinite(value) && value >= min) return value;
    throw new InvalidArgumentError(`Expected a number${min === -Infinity ? '' : ` from ${min} up`}, such as 1.5.`);
  };
}

/** For an option that may repeat. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
