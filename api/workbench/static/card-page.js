// The page that shows a pack's model card.

import { createElement, createPanel, createTableRow } from "./dom.js";
import { capitalizeText, formatPercent, getMessage, hasMessage } from "./i18n.js";

const ACRONYM_PATTERN = /\b(auroc|f1|s1|s2|cnn|bmdhs)\b/g;

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const formatKey = (key) => capitalizeText(key.replaceAll("_", " ").replace(ACRONYM_PATTERN, (acronym) => acronym.toUpperCase()));
const createList = (texts) => createElement("ul", {}, texts.map((text) => createElement("li", {}, text)));

// Metrics are arbitrary JSON. An array of records becomes a table with column headers, and a record one with row headers.
function renderMetrics(value) {
  if (Array.isArray(value) && value.length && value.every(isRecord)) {
    const keys = [...new Set(value.flatMap(Object.keys))];
    const headerRow = createElement("tr", {}, keys.map((key) => createElement("th", { scope: "col" }, formatKey(key))));
    const rows = value.map((record) => createElement("tr", {}, keys.map((key) => createElement("td", {}, renderMetrics(record[key])))));
    return createElement("table", {}, headerRow, rows);
  }
  if (isRecord(value) && Object.values(value).length > 1 && Object.values(value).every(isRecord)) {
    const hasUniformKeys = new Set(Object.values(value).map((record) => Object.keys(record).join())).size === 1;
    if (hasUniformKeys) return renderMetrics(Object.entries(value).map(([key, record]) => ({ "": formatKey(key), ...record })));
  }
  if (isRecord(value)) {
    return createElement("table", {}, Object.entries(value).map(([key, metric]) => createTableRow(formatKey(key), renderMetrics(metric))));
  }
  if (Array.isArray(value)) return value.map((item, index) => [index > 0 && (Array.isArray(item) ? createElement("br") : ", "), renderMetrics(item)]);
  return typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(3))) : String(value ?? "").replaceAll("_", " ");
}

function createThresholdRow([name, value]) {
  const messageKey = `threshold_${name}`;
  return createTableRow(hasMessage(messageKey) ? getMessage(messageKey) : formatKey(name), renderMetrics(value));
}

/** Create the model card page for the pack description `pack`. */
export function createCardPage({ pack }) {
  const { card } = pack;
  const accuracyText = card.accuracy !== null && `${formatPercent(card.accuracy)} (n = ${card.evaluated_on ?? "?"})`;
  return createElement(
    "div.narrow-page",
    {},
    createPanel(
      pack.title,
      createElement("h3", {}, getMessage("intended_use")),
      createElement("p", {}, card.intended_use),
      createElement("h3", {}, getMessage("limits")),
      createList(card.limits),
    ),
    createPanel(
      getMessage("card_metrics"),
      createElement("p", {}, card.measured || accuracyText || getMessage("card_no_metrics")),
      createElement("div.scroll-container", {}, renderMetrics(card.metrics)),
    ),
    createPanel(getMessage("thresholds"), createElement("table", {}, Object.entries(pack.thresholds).map(createThresholdRow))),
    createPanel(getMessage("credit"), createList(card.credit), createElement("small", {}, `${pack.id} ${pack.version}`)),
  );
}
