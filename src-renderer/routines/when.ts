/** Such as "Mon 4 Jan, 09:00". */
export function formatWhen(time: number): string {
  return new Date(time).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
}

/** The time alone, where it is on the same day as `beside`. */
export function formatBeside(time: number | null, beside: number): string {
  if (time === null) return "";
  const sameDay = new Date(time).toDateString() === new Date(beside).toDateString();
  return sameDay
    ? new Date(time).toLocaleTimeString(undefined, { hour: "2-digit", minute: "2-digit" })
    : formatWhen(time);
}
