// The interactive scatter plot: zoom, pan, lasso and click, by pointer or keyboard. A row is an index into the whole embedding set.

import { createElement } from "./dom.js";
import { createTransform, DEFAULT_CAMERA, drawPoints, GROUP_COLORS } from "./embeddings-markers.js";
import { getMessage } from "./i18n.js";

const MAX_ZOOM = 200;
const DRAG_THRESHOLD_PX = 5;
const HIT_RADIUS_PX = 10;
const EDGE_BUCKET_COUNT = 64;
const PAN_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const clampValue = (value, min, max) => Math.max(min, Math.min(max, value));

// Uses the even-odd rule. Edges are bucketed by y, so that each point is tested only against those in its bucket.
function filterRowsInPolygon(polygon, { x, y }, rows) {
  const vertexYs = polygon.map((vertex) => vertex[1]);
  const [minY, maxY] = [Math.min(...vertexYs), Math.max(...vertexYs)];
  const getBucketIndex = (yValue) => Math.floor((EDGE_BUCKET_COUNT * (yValue - minY)) / (maxY - minY || 1));
  const buckets = Array.from({ length: EDGE_BUCKET_COUNT + 1 }, () => []);
  polygon.forEach(([x1, y1], vertexIndex) => {
    const [x2, y2] = polygon.at(vertexIndex - 1);
    for (let index = getBucketIndex(Math.min(y1, y2)); index <= getBucketIndex(Math.max(y1, y2)); index++) buckets[index].push({ x1, y1, x2, y2 });
  });
  return rows.filter((row) => {
    let isInside = false;
    for (const { x1, y1, x2, y2 } of buckets[getBucketIndex(y[row])] ?? []) {
      if (y1 > y[row] !== y2 > y[row] && x[row] < x1 + ((x2 - x1) * (y[row] - y1)) / (y2 - y1)) isInside = !isInside;
    }
    return isInside;
  });
}

/**
 * Create the plot. A lasso calls `onSelectRows(rows, polygon, groupId)`, and a click calls `onOpenRow(row)`.
 * @returns The `element`, with `setScene({ points, visibleRows, groups, selectedRow, tool })`, `zoomCamera(factor)` and `resetCamera()`.
 */
export function createScatterPlot({ onSelectRows, onOpenRow }) {
  const markerCanvas = createElement("canvas");
  const overlayCanvas = createElement("canvas");
  const properties = { tabIndex: 0, role: "application", "aria-label": getMessage("plot"), "aria-describedby": "plot-help" };
  const element = createElement("div.plot", properties, markerCanvas, overlayCanvas);
  const camera = { ...DEFAULT_CAMERA };
  const pixelRatio = Math.min(devicePixelRatio, 2);
  const getTransform = () => createTransform(markerCanvas.width, markerCanvas.height, camera);
  const getCenterPixel = () => [markerCanvas.width / 2, markerCanvas.height / 2];
  let scene, layers, dragState, animationFrameId, areMarkersStale;

  function scheduleRedraw({ includeMarkers = true } = {}) {
    areMarkersStale ||= includeMarkers;
    animationFrameId ??= requestAnimationFrame(() => {
      animationFrameId = undefined;
      if (!scene || !markerCanvas.width || !markerCanvas.height) return;
      const density = Math.sqrt(scene.visibleRows.length) / camera.zoom ** 0.6;
      const radius = Math.round(2 * pixelRatio * clampValue(130 / density, 1.5, 6)) / 2;
      if (areMarkersStale) drawPoints(markerCanvas, scene.points, layers, camera, radius);
      areMarkersStale = false;
      drawOverlay();
    });
  }

  function drawOverlay() {
    const context = overlayCanvas.getContext("2d");
    const { toPixel } = getTransform();
    context.clearRect(0, 0, overlayCanvas.width, overlayCanvas.height);
    Object.assign(context, { lineWidth: 2 * pixelRatio, font: `bold ${13 * pixelRatio}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    const groupPolygons = Object.entries(scene.groups).map(([groupId, group]) => [groupId, group?.polygon]);
    for (const [groupId, polygon] of [...groupPolygons, [scene.tool, dragState?.polygon]]) {
      if (!polygon) continue;
      const vertices = polygon.map((vertex) => toPixel(...vertex));
      context.strokeStyle = context.fillStyle = `rgb(${GROUP_COLORS[groupId]})`;
      context.setLineDash(groupId === "b" ? [7 * pixelRatio, 4 * pixelRatio] : []);
      context.stroke(new Path2D(`M${vertices.join("L")}Z`));
      const topVertex = vertices.reduce((top, vertex) => (vertex[1] < top[1] ? vertex : top));
      const [labelX, labelY] = topVertex.map((coordinate) => Math.max(coordinate, 11 * pixelRatio));
      context.fillRect(labelX - 10 * pixelRatio, labelY - 10 * pixelRatio, 20 * pixelRatio, 20 * pixelRatio);
      context.fillStyle = "#fff";
      context.fillText(groupId.toUpperCase(), labelX, labelY + pixelRatio);
    }
    const { points, selectedRow } = scene;
    if (selectedRow === undefined) return;
    context.setLineDash([]);
    context.strokeStyle = "#1c2733";
    context.beginPath();
    context.arc(...toPixel(points.x[selectedRow], points.y[selectedRow]), 11 * pixelRatio, 0, 2 * Math.PI);
    context.stroke();
  }

  function setScene(newScene) {
    scene = newScene;
    element.dataset.tool = scene.tool;
    const { visibleRows } = scene;
    const groupIdsByRow = new Array(scene.points.x.length);
    const definedGroups = Object.entries(scene.groups).filter(([, group]) => group);
    for (const [groupId, group] of definedGroups) for (const row of group.rows) groupIdsByRow[row] = groupId;
    // Ungrouped rows fade once both groups are defined. A group with no polygon in this view gets borders around its markers.
    const isRowFaded = (row) => definedGroups.length === 2 && !groupIdsByRow[row];
    const borderLayers = definedGroups
      .filter(([, group]) => !group.polygon)
      .map(([groupId]) => ({ rows: visibleRows.filter((row) => groupIdsByRow[row] === groupId), borderGroup: groupId }));
    layers = [{ rows: visibleRows.filter(isRowFaded), isFaded: true }, ...borderLayers, { rows: visibleRows.filter((row) => !isRowFaded(row)) }];
    scheduleRedraw();
  }

  function zoomCamera(factor, anchorPixel = getCenterPixel()) {
    const [previousX, previousY] = getTransform().toData(...anchorPixel);
    camera.zoom = clampValue(camera.zoom * factor, 1, MAX_ZOOM);
    const [currentX, currentY] = getTransform().toData(...anchorPixel);
    panCamera(previousX - currentX, previousY - currentY);
  }

  function panCamera(deltaX, deltaY) {
    camera.x = clampValue(camera.x + deltaX, 0, 1);
    camera.y = clampValue(camera.y + deltaY, 0, 1);
    scheduleRedraw();
  }

  function resetCamera() {
    Object.assign(camera, DEFAULT_CAMERA);
    scheduleRedraw();
  }

  function openNearestRow(pixel, maxPixelDistance) {
    const { toData, scale } = getTransform();
    const [x, y] = toData(...pixel);
    let nearestRow;
    let minDistance = maxPixelDistance / scale;
    for (const row of scene.visibleRows) {
      const distance = Math.hypot(scene.points.x[row] - x, scene.points.y[row] - y);
      if (distance <= minDistance) [nearestRow, minDistance] = [row, distance];
    }
    if (nearestRow !== undefined) onOpenRow(nearestRow);
  }

  function selectPolygon(polygon, groupId) {
    onSelectRows(filterRowsInPolygon(polygon, scene.points, scene.visibleRows), polygon, groupId);
  }

  function selectViewport(groupId) {
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
    selectPolygon(corners.map(([x, y]) => getTransform().toData(x * markerCanvas.width, y * markerCanvas.height)), groupId);
  }

  function getEventPixel({ clientX, clientY }) {
    const { left, top } = markerCanvas.getBoundingClientRect();
    return [(clientX - left) * pixelRatio, (clientY - top) * pixelRatio];
  }

  element.onpointerdown = (event) => {
    if (!scene || event.button > 0) return;
    element.setPointerCapture(event.pointerId);
    const pixel = getEventPixel(event);
    const isPanning = scene.tool === "move" || event.shiftKey;
    dragState = { startPixel: pixel, lastPixel: pixel, polygon: isPanning ? undefined : [getTransform().toData(...pixel)] };
  };
  element.onpointermove = (event) => {
    if (!dragState) return;
    const pixel = getEventPixel(event);
    const { scale, toData } = getTransform();
    const { startPixel, lastPixel, polygon } = dragState;
    dragState.hasMoved ||= Math.hypot(pixel[0] - startPixel[0], pixel[1] - startPixel[1]) > DRAG_THRESHOLD_PX * pixelRatio;
    if (polygon) polygon.push(toData(...pixel));
    else panCamera((lastPixel[0] - pixel[0]) / scale, (pixel[1] - lastPixel[1]) / scale);
    dragState.lastPixel = pixel;
    scheduleRedraw({ includeMarkers: false });
  };
  element.onpointerup = element.onpointercancel = (event) => {
    const completedDrag = event.type === "pointerup" && dragState;
    dragState = undefined;
    scheduleRedraw({ includeMarkers: false });
    if (completedDrag && !completedDrag.hasMoved) openNearestRow(completedDrag.startPixel, HIT_RADIUS_PX * pixelRatio);
    else if (completedDrag?.polygon) selectPolygon(completedDrag.polygon, scene.tool);
  };
  element.onwheel = (event) => {
    event.preventDefault();
    const deltaPixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoomCamera(Math.exp(-clampValue(deltaPixels, -100, 100) / 400), getEventPixel(event));
  };
  element.onkeydown = (event) => {
    const { key } = event;
    if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in PAN_DIRECTIONS) panCamera(...PAN_DIRECTIONS[key].map((direction) => (0.1 * direction) / camera.zoom));
    else if (["+", "=", "-"].includes(key)) zoomCamera(key === "-" ? 1 / 1.4 : 1.4);
    else if (key === "0") resetCamera();
    else if (/^[ab]$/i.test(key)) selectViewport(key.toLowerCase());
    else if (key === "Enter") openNearestRow(getCenterPixel(), Infinity);
    else return;
    event.preventDefault();
  };
  new ResizeObserver(([{ contentRect }]) => {
    const size = { width: contentRect.width * pixelRatio, height: contentRect.height * pixelRatio };
    for (const canvas of [markerCanvas, overlayCanvas]) Object.assign(canvas, size);
    scheduleRedraw();
  }).observe(element);

  return { element, setScene, zoomCamera, resetCamera };
}
