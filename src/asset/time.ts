/** "2007-10-05 14:30", in local time. */
export function formatTime(milliseconds: number): string {
  const local = milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000;
  return new Date(local).toISOString().slice(0, 16).replace('T', ' ');
}
