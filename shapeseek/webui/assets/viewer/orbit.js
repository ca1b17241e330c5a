// A camera that circles a point, with Z up, and the gestures that move it.

const FOCAL = 2.6; // in half heights of the picture
const FILL = 0.92;
const CLICK_PIXELS = 5;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The eight corners of [xmin, ymin, zmin, xmax, ymax, zmax]. Bit k of the index picks the side on axis k. */
const corners = (box) =>
  Array.from({ length: 8 }, (_, index) => [0, 1, 2].map((axis) => box[axis + 3 * ((index >> axis) & 1)]));

class Orbit {
  constructor(bounds, elevation, aspect) {
    this.azimuth = 0.45;
    this.elevation = elevation;
    this.target = [0, 1, 2].map((axis) => (bounds[axis] + bounds[axis + 3]) / 2);
    this.size = Math.hypot(...this.target.map((centre, axis) => 2 * (centre - bounds[axis]))) || 1;
    this.distance = 2 * this.size;
    // Perspective makes the near corners reach further, so centring and filling take turns.
    for (let round = 0; round < 8; round++) {
      const spots = corners(bounds).map((corner) => this.projector(aspect, 1)(...corner));
      const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
        [Math.min, Math.max].map((end) => end(...spots.map((spot) => spot[axis]))),
      );
      this.pan((aspect - left - right) / 3, (1 - top - bottom) / 3);
      this.zoom(Math.sqrt(Math.max((right - left) / aspect, bottom - top) / FILL));
    }
  }

  /** The directions to the right, upward and towards the viewer. */
  axes() {
    const [sin, cos] = [Math.sin(this.azimuth), Math.cos(this.azimuth)];
    const [rise, run] = [Math.sin(this.elevation), Math.cos(this.elevation)];
    return [
      [cos, sin, 0],
      [-sin * rise, cos * rise, run],
      [sin * run, -cos * run, rise],
    ];
  }

  eye() {
    return this.axes()[2].map((back, axis) => this.target[axis] + this.distance * back);
  }

  /** From a point to its pixel column, pixel row and depth, in a picture of this size. */
  projector(width, height) {
    const [[right, up, back], eye] = [this.axes(), this.eye()];
    return (x, y, z) => {
      const offset = [x - eye[0], y - eye[1], z - eye[2]];
      const depth = -dot(offset, back);
      const scale = (FOCAL * height) / 2 / depth;
      return [width / 2 + scale * dot(offset, right), height / 2 - scale * dot(offset, up), depth];
    };
  }

  /** Moves are in heights of the picture. */
  turn(across, down) {
    this.azimuth -= 3.5 * across;
    this.elevation = clamp(this.elevation + 3.5 * down, -Math.PI / 2, Math.PI / 2);
  }

  pan(across, down) {
    const [[right, up], scale] = [this.axes(), (2 * this.distance) / FOCAL];
    this.target = this.target.map((value, axis) => value + scale * (down * up[axis] - across * right[axis]));
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, this.size / 50, this.size * 10);
  }
}

/** Calls `viewer.move`, `.click` and `.hover` for the mouse, fingers and keys. */
function followGestures(canvas, viewer) {
  const pressed = new Map();
  let travelled = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travelled = pressed.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return viewer.hover(event.offsetX, event.offsetY);
    pressed.set(event.pointerId, event);
    travelled += Math.hypot(event.x - before.x, event.y - before.y);
    const move = [event.x - before.x, event.y - before.y].map((d) => d / canvas.clientHeight / pressed.size);
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    const apart = (pointer) => Math.hypot(pointer.x - other.x, pointer.y - other.y) || 1;
    viewer.move((orbit) => {
      if (other) orbit.zoom(apart(before) / apart(event));
      if (other || event.shiftKey || event.buttons > 1) orbit.pan(...move);
      else orbit.turn(...move);
    });
  };
  canvas.onpointerup = (event) => {
    pressed.delete(event.pointerId);
    if (travelled < CLICK_PIXELS && event.button === 0) viewer.click(event.offsetX, event.offsetY);
  };
  canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
  canvas.onpointerleave = () => viewer.hover(NaN, NaN);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    viewer.move((orbit) => orbit.zoom(Math.exp(clamp(event.deltaY, -120, 120) / 700)));
  };
  canvas.onkeydown = (event) => {
    const step = {
      ArrowLeft: (orbit) => orbit.turn(-0.05, 0),
      ArrowRight: (orbit) => orbit.turn(0.05, 0),
      ArrowUp: (orbit) => orbit.turn(0, -0.05),
      ArrowDown: (orbit) => orbit.turn(0, 0.05),
      "+": (orbit) => orbit.zoom(0.85),
      "-": (orbit) => orbit.zoom(1 / 0.85),
    }[event.key];
    if (!step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    viewer.move(step);
  };
}
