// Turns strokes into what the digit reader takes: 8 rows of text, 8 columns wide for each digit.

const CELL = 8;
const GLYPH_WIDTH = 5;
const GLYPH_HEIGHT = 7;

function boundsOf(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return {
    left: Math.min(...xs),
    right: Math.max(...xs),
    top: Math.min(...ys),
    bottom: Math.max(...ys),
  };
}

/** Strokes that overlap from left to right are one digit. */
function digitsIn(strokes) {
  const digits = [];
  let right = -Infinity;
  for (const stroke of strokes.toSorted((a, b) => boundsOf(a).left - boundsOf(b).left)) {
    const bounds = boundsOf(stroke);
    if (bounds.left > right + 8) digits.push([]);
    digits.at(-1).push(stroke);
    right = Math.max(right, bounds.right);
  }
  return digits;
}

function cellOf(strokes) {
  const { left, right, top, bottom } = boundsOf(strokes.flat());
  const height = Math.max(bottom - top, 1);
  // A narrow digit is a 1, which must not be stretched.
  const width = right - left < height / 3 ? height : right - left;
  const toDots = ({ x, y }) => ({
    x: 1 + (GLYPH_WIDTH - 1) * (0.5 + (x - (left + right) / 2) / width),
    y: ((GLYPH_HEIGHT - 1) * (y - top)) / height,
  });
  const cell = Array.from({ length: CELL }, () => Array(CELL).fill(" "));
  for (const points of strokes.map((stroke) => stroke.map(toDots))) {
    points.forEach((to, i) => {
      const from = points[i - 1] ?? to;
      for (let along = 0; along <= 1; along += 1 / 32) {
        const x = from.x + along * (to.x - from.x);
        const y = from.y + along * (to.y - from.y);
        const [column, row] = [Math.round(x), Math.round(y)];
        // A line that only clips a dot's corner leaves it blank, as in the font.
        if (Math.abs(x - column) + Math.abs(y - row) <= 0.5) cell[row][column] = "#";
      }
    });
  }
  return cell;
}

export function rowsOf(strokes) {
  const cells = digitsIn(strokes).map(cellOf);
  return Array.from({ length: CELL }, (_, row) => cells.flatMap((cell) => cell[row]).join(""));
}
