// Where things are on the board, in SVG units. The server gives each square's column and row.

export const CELL = 100;

// On a board of lines the points are sparse, so each takes the clicks from further around it.
const POINT_REACH = 75;
const CELLS_AT_FULL_SIZE = 5;

export class Geometry {
  #points;
  #hasHoles;
  #hasLines;

  constructor({ points, lines, width, height }) {
    this.#points = points;
    this.#hasHoles = points.length < width * height;
    this.#hasLines = lines.length > 0;
    /** How much to enlarge text, where a board is wide but has room between its points. */
    this.zoom = this.#hasLines ? Math.max(1, Math.max(width, height) / CELLS_AT_FULL_SIZE) : 1;
  }

  centre(square) {
    const [column, row] = this.#points[square];
    return { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL };
  }

  /** The transform that puts what is drawn about the origin on a square. */
  at(square) {
    return translation(this.centre(square));
  }

  /** Null where there is none. */
  squareAt({ x, y }) {
    return this.#nearest((column, row) => {
      const offsets = [x - (column + 0.5) * CELL, y - (row + 0.5) * CELL].map(Math.abs);
      const distance = Math.hypot(...offsets);
      const isNear = this.#hasLines ? distance <= POINT_REACH : Math.max(...offsets) <= CELL / 2;
      return isNear ? distance : Infinity;
    });
  }

  /**
   * Where an arrow key leads, or null. With holes, Left and Right run on from row to row, which
   * reaches every square, and Up and Down turn aside if nothing lies straight ahead.
   */
  beyond(square, [across, down]) {
    if (this.#hasHoles && across) return this.#points[square + across] ? square + across : null;
    const [x, y] = this.#points[square];
    return this.#nearest((column, row) => {
      const ahead = (column - x) * across + (row - y) * down;
      const aside = Math.abs((column - x) * down + (row - y) * across);
      if (ahead <= 0) return Infinity;
      return aside ? CELL + ahead + aside : ahead;
    });
  }

  #nearest(distanceTo) {
    const distances = this.#points.map(([column, row]) => distanceTo(column, row));
    const least = Math.min(...distances);
    return least === Infinity ? null : distances.indexOf(least);
  }
}

/** The point that lies `distance` from `from`, on the way to `to`. */
export function towards(from, to, distance) {
  const share = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function translation({ x, y }) {
  return `translate(${x} ${y})`;
}
