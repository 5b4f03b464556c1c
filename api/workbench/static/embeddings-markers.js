// Rasterizes scatter plot markers. Sprites are blended directly into ImageData, since 50,000 canvas paths per frame are too slow.

// Path coordinates span about -1 to 1. A hollow marker is a row whose true diagnosis is unknown.
const TRIANGLE_PATH = "M0 -1.15L1.1 .85H-1.1Z";
const CIRCLE_PATH = "M-.85 0a.85 .85 0 1 0 1.7 0a.85 .85 0 1 0 -1.7 0";
const MARKER_SHAPES = {
  true_positive: { path: TRIANGLE_PATH },
  false_positive: { path: "M0 -.45L.65 -1.1L1.1 -.65L.45 0L1.1 .65L.65 1.1L0 .45L-.65 1.1L-1.1 .65L-.45 0L-1.1 -.65L-.65 -1.1Z" },
  true_negative: { path: CIRCLE_PATH },
  false_negative: { path: "M-.33 -1.2H.33V-.33H1.2V.33H.33V1.2H-.33V.33H-1.2V-.33H-.33Z" },
  unchecked_positive: { path: TRIANGLE_PATH, isHollow: true },
  unchecked_negative: { path: CIRCLE_PATH, isHollow: true },
  default: { path: CIRCLE_PATH },
  a: { path: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0 -2 0", isBorder: true },
  b: { path: "M-.95 -.95H.95V.95H-.95Z", isBorder: true },
};
// The luminance of viridis is monotonic, so it is readable without colour vision.
const VIRIDIS_STOPS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const COLORS_BY_PERCENTAGE = Array.from({ length: 101 }, (_, percentage) => {
  const stopIndex = Math.min(Math.floor(percentage / 25), 3);
  const fraction = percentage / 25 - stopIndex;
  return VIRIDIS_STOPS[stopIndex].map((start, channel) => start + (VIRIDIS_STOPS[stopIndex + 1][channel] - start) * fraction);
});
const DEFAULT_COLOR = [82, 96, 109];
const FADED_COLOR = [208, 214, 220];
const MIN_SPRITE_ALPHA = 25;

/** The RGB colour of each group. */
export const GROUP_COLORS = { a: [20, 80, 122], b: [160, 74, 0] };

/** The CSS gradient of the probability scale, from 0 on the left to 1 on the right. */
export const PROBABILITY_GRADIENT = `linear-gradient(to right, ${VIRIDIS_STOPS.map((color) => `rgb(${color})`)})`;

/** The camera that shows all points: the centre (x, y) in data coordinates, and the zoom factor. */
export const DEFAULT_CAMERA = Object.freeze({ x: 0.5, y: 0.5, zoom: 1 });

function drawMarker(context, shapeName, radius, color, edgeColor) {
  const { path, isHollow, isBorder } = MARKER_SHAPES[shapeName];
  const shape = new Path2D(path);
  const isFilled = !isHollow && !isBorder;
  context.scale(radius, radius);
  Object.assign(context, { fillStyle: color, strokeStyle: isFilled ? edgeColor : color, lineJoin: "round" });
  context.lineWidth = isHollow ? 0.45 : 1 / radius;
  if (isFilled) context.fill(shape);
  if (!isFilled || radius > 3) context.stroke(shape);
}

/** Create a canvas with the marker of an outcome or a group, for a legend. */
export function createLegendIcon(shapeName) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 36, height: 36, className: "legend-icon" });
  const context = canvas.getContext("2d");
  context.translate(18, 18);
  drawMarker(context, shapeName, 13, "#52606d", "#52606d");
  return canvas;
}

const spriteCache = new Map();

// Returns four values for each visible pixel of a marker: x offset, y offset, alpha and brightness.
function getSprite(shapeName, radius) {
  const cacheKey = `${shapeName} ${radius}`;
  if (!spriteCache.has(cacheKey)) {
    const halfSize = Math.ceil(radius * 1.25) + 1;
    const size = 2 * halfSize + 1;
    const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
    context.translate(halfSize + 0.5, halfSize + 0.5);
    drawMarker(context, shapeName, radius, "#fff", "#999");
    const { data } = context.getImageData(0, 0, size, size);
    const sprite = [];
    for (let index = 0; index < size * size; index++) {
      const alpha = data[4 * index + 3];
      if (alpha >= MIN_SPRITE_ALPHA) sprite.push((index % size) - halfSize, Math.floor(index / size) - halfSize, alpha, data[4 * index]);
    }
    spriteCache.set(cacheKey, Int16Array.from(sprite));
  }
  return spriteCache.get(cacheKey);
}

/** Return the `scale` and the conversions `toPixel` and `toData` between data coordinates and a canvas's pixels. */
export function createTransform(width, height, camera) {
  const scale = 0.92 * Math.min(width, height) * camera.zoom;
  const [left, bottom] = [width / 2 - camera.x * scale, height / 2 + camera.y * scale];
  return { scale, toPixel: (x, y) => [left + x * scale, bottom - y * scale], toData: (x, y) => [(x - left) / scale, (bottom - y) / scale] };
}

/** Draw `layers` in order. A layer is { rows, isFaded } for markers, or { rows, borderGroup } for a group's borders around them. */
export function drawPoints(canvas, points, layers, camera, radius) {
  const { width, height } = canvas;
  const image = new ImageData(width, height);
  const data = new Uint8Array(image.data.buffer).fill(255);
  const { scale, toPixel } = createTransform(width, height, camera);
  const [left, bottom] = toPixel(0, 0);
  const { x, y, probability, outcome } = points;
  const shapeNames = outcome ? points.outcomes : ["default"];
  for (const { rows, isFaded, borderGroup } of layers) {
    const sprites = borderGroup ? [getSprite(borderGroup, radius * 1.5 + 1)] : shapeNames.map((shapeName) => getSprite(shapeName, radius));
    const layerColor = borderGroup ? GROUP_COLORS[borderGroup] : isFaded ? FADED_COLOR : !probability && DEFAULT_COLOR;
    for (const row of rows) {
      const centerX = Math.round(left + x[row] * scale);
      const centerY = Math.round(bottom - y[row] * scale);
      if (centerX < 0 || centerY < 0 || centerX >= width || centerY >= height) continue;
      const color = layerColor || COLORS_BY_PERCENTAGE[Math.round(probability[row] * 100)];
      const [red, green, blue] = [color[0] | 0, color[1] | 0, color[2] | 0];
      const sprite = sprites[sprites.length > 1 ? outcome[row] : 0];
      for (let index = 0; index < sprite.length; index += 4) {
        const pixelX = centerX + sprite[index];
        const offset = 4 * ((centerY + sprite[index + 1]) * width + pixelX);
        if (pixelX < 0 || pixelX >= width || offset < 0 || offset >= data.length) continue;
        const alpha = sprite[index + 2];
        const brightness = isFaded ? 255 : sprite[index + 3];
        data[offset] += ((((red * brightness) >> 8) - data[offset]) * alpha) >> 8;
        data[offset + 1] += ((((green * brightness) >> 8) - data[offset + 1]) * alpha) >> 8;
        data[offset + 2] += ((((blue * brightness) >> 8) - data[offset + 2]) * alpha) >> 8;
      }
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
