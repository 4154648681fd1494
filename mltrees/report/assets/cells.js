// An attribute's cells as text, and back. Dates and times are held as seconds.

const DAY = 86400;
const CLOCK = /^(?:(-?\d+) days? )?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/;

/** A number of an attribute's column as its table would write it. */
function spellCell({ scale, decimal }, cell) {
  if (scale === "number") return `${cell}`.replace(".", decimal ?? ".");
  const [day, clock] = new Date(cell * 1000).toISOString().split(/T|(?:\.000)?Z/);
  if (scale !== "time") return scale === "date" ? day : `${day} ${clock}`;
  const days = Math.floor(cell / DAY);
  return days ? `${days} days ${clock}` : clock;
}

/** `spellCell` in reverse: null for a missing value, and NaN for what cannot be read. */
function readCell(attribute, typed) {
  const text = typed.trim();
  if (attribute.values) return text ? Number(text) : null;
  if (report.missingWords.includes(text.toLowerCase())) return null;
  if (attribute.scale === "number") return readNumber(attribute, text);
  if (attribute.scale === "time") {
    const [, days = 0, hours, minutes, seconds = 0] = text.match(CLOCK) ?? [];
    return days * DAY + hours * 3600 + minutes * 60 + Number(seconds);
  }
  return Date.parse(attribute.scale === "date" ? text : `${text}Z`) / 1000;
}

/** By the notation of the training table, and by the pattern that `mltrees predict` uses. */
function readNumber({ decimal, unit, isFraction }, text) {
  const hasUnit = unit && (text.startsWith(unit) || text.endsWith(unit));
  const digits = hasUnit ? text.replace(unit, "").trim() : text;
  if (!new RegExp(`^(?:${report.numberPatterns[decimal]})$`).test(digits)) return NaN;
  const ungrouped = digits.replace("−", "-").replace(new RegExp(`[^\\de${decimal}+-]`, "gi"), "");
  const number = Number(ungrouped.replace(",", ".") + (hasUnit && isFraction ? "e-2" : ""));
  return Number.isFinite(number) ? number : NaN;
}
