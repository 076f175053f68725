/** Whether a typed answer is an accepted one, on any of our students' keyboards. */

const SAME_LETTER: Record<string, string> = {
  ي: "ی",
  ى: "ی",
  ك: "ک",
  ة: "ه",
  ı: "i",
  "٫": ".",
  "٪": "%",
  "،": ",",
  "−": "-",
  "。": ".",
  "、": ",",
};

export function isAccepted(typed: string, accepted: string[]): boolean {
  const answer = plain(typed);
  return accepted.map(plain).some((right) => {
    const [value] = readings(right);
    return right === answer || (value !== undefined && readings(answer).includes(value));
  });
}

/** The numbers that typed text may mean, the likeliest first. */
export const typedNumbers = (typed: string): number[] => readings(plain(typed));

function plain(text: string): string {
  return (
    text
      .normalize("NFKD")
      .toLowerCase()
      // Arabic vowel marks, hamza and stretching, the dot of İ, and invisible joiners.
      .replace(/[\u064b-\u0655]|\u0640|\u0307|\p{Cf}|[\s٬]/gu, "")
      .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) & 0xf))
      .replace(/./gu, (letter) => SAME_LETTER[letter] ?? letter)
      .replace(/^["'`“‘«「]|["'`”’»」]$/g, "")
  );
}

/** The numbers that text may mean. A comma is a decimal mark in Turkish; 1,000 may be either. */
function readings(text: string): number[] {
  const percent = /^%|%$/;
  const digits = text.replace(percent, "");
  const spellings = [digits.replace(",", ".")];
  if (/^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits)) spellings.unshift(digits.replace(/,/g, ""));
  return spellings
    .filter((spelling) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(spelling))
    .map((spelling) => Number(percent.test(text) ? `${spelling}e-2` : spelling));
}
