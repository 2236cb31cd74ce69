// Where things are on the board, in SVG units.

export const CELL = 100;

export class Geometry {
  constructor({ width, height }) {
    Object.assign(this, { width, height });
  }

  centre(square) {
    const [column, row] = [square % this.width, Math.floor(square / this.width)];
    return { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL };
  }

  /** Null off the board. */
  squareAt({ x, y }) {
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    const inside = column >= 0 && column < this.width && row >= 0 && row < this.height;
    return inside ? row * this.width + column : null;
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
