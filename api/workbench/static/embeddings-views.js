// The thumbnail grid of layers by epochs, and the quality metrics of the selected view.

import { createButton, createElement, createPanel, createTableRow } from "./dom.js";
import { DEFAULT_CAMERA, drawPoints } from "./embeddings-markers.js";
import { capitalizeText, formatDecimal, formatPercent, getMessage } from "./i18n.js";

const THUMBNAIL_SIZE_PX = 192;

const formatLayerName = (layer) => capitalizeText(layer.replace(/^layer(?= \d+$)/, getMessage("layer")));
const formatEpoch = (epoch) => epoch !== null && `${getMessage("epoch")} ${epoch}`;

/** Return a view's display name: its layer, and its epoch if it has one. */
export const formatViewName = ({ layer, epoch }) => capitalizeText([formatLayerName(layer), formatEpoch(epoch)].filter(Boolean).join(", "));

/** Create a small canvas that shows all `points`. */
export function createThumbnail(points) {
  const canvas = createElement("canvas", { width: THUMBNAIL_SIZE_PX, height: THUMBNAIL_SIZE_PX });
  drawPoints(canvas, points, [{ rows: points.x.keys() }], DEFAULT_CAMERA, points.x.length > 5000 ? 1 : 2.5);
  return canvas;
}

/** Create the panel with one button for each view. A click calls `onSelect` with the view. */
export function createViewGrid({ views }, selectedView, thumbnailsByViewId, onSelect) {
  const listUniqueValues = (key) => [...new Set(views.map((view) => view[key]))];
  const [layers, epochs] = [listUniqueValues("layer"), listUniqueValues("epoch")];
  const hasSingleEpoch = epochs.length === 1;

  function createCell(view) {
    if (!view) return createElement("span");
    const thumbnail = thumbnailsByViewId.get(view.id) ?? createElement("canvas", { width: 1, height: 1 });
    const properties = { "aria-label": formatViewName(view), "aria-pressed": view === selectedView, "data-key": view.id };
    return createButton([thumbnail, hasSingleEpoch && formatLayerName(view.layer)], () => onSelect(view), properties);
  }

  const createLayerRow = (layer) => [
    createElement("strong", {}, formatLayerName(layer)),
    epochs.map((epoch) => createCell(views.find((view) => view.layer === layer && view.epoch === epoch))),
  ];
  const cells = hasSingleEpoch ? views.map(createCell) : [epochs.map((epoch) => createElement("small", {}, formatEpoch(epoch))), layers.map(createLayerRow)];
  const grid = createElement("div.view-grid", {}, cells);
  grid.style.setProperty("--column-count", hasSingleEpoch ? 2 : epochs.length);
  return createPanel(getMessage("views"), createElement("div.scroll-container", {}, grid));
}

/** Create the panel with the projection quality of `view`, and its similarity to the views of the same layer or epoch. */
export function createMetricsPanel({ views, method }, view) {
  const relatedViews = views.filter((otherView) => otherView !== view && (otherView.epoch === view.epoch || otherView.layer === view.layer));
  const similarityRows = relatedViews.map((otherView) => createTableRow(formatViewName(otherView), formatDecimal(view.likeness[otherView.id])));
  return createPanel(
    getMessage("projection_quality"),
    createElement(
      "table",
      {},
      createTableRow(getMessage("trustworthiness"), formatDecimal(view.trustworthiness)),
      createTableRow(getMessage("neighbours_kept"), formatPercent(view.neighbours_kept)),
    ),
    createElement("small", {}, getMessage(method)),
    similarityRows.length > 0 && [
      createElement("h3", {}, getMessage("view_similarity")),
      createElement("table", {}, similarityRows),
      createElement("small", {}, getMessage("view_similarity_help")),
    ],
  );
}
