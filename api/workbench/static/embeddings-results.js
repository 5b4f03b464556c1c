// Renders the comparison of two groups, and the report on one row.

import { createArgumentMap } from "./argument-map.js";
import { createButton, createElement, createPanel, createTableRow, downloadFile } from "./dom.js";
import { capitalizeText, formatNumber, formatPercent, getMessage } from "./i18n.js";
import { createAlerts, createParagraphs } from "./result-view.js";

const MAX_HYPOTHESES = 3;

/** Return the `textPanel` and the `diagramPanels` of `comparison`. `onSaveRules` downloads the tree's rules. */
export function createComparisonPanels(comparison, onSaveRules) {
  const { graph, renderings, separable: isSeparable } = comparison;
  const tree = createArgumentMap(renderings.tree, highlightArguments);
  const argumentMap = createArgumentMap(renderings.svg, highlightArguments);
  tree.element.setAttribute("aria-label", getMessage("tree"));

  function highlightArguments(argumentIds) {
    for (const diagram of [tree, argumentMap]) diagram.highlightArguments(argumentIds);
  }

  function scrollToTree(argumentIds) {
    highlightArguments(argumentIds);
    tree.element.scrollIntoView({ block: "nearest" });
  }

  const hasRules = graph.arguments.some(({ scheme, label }) => scheme === "sufficiency" && label === "in");
  const downloadButtons = createElement(
    "div.row",
    {},
    createButton(getMessage("save_tree"), () => downloadFile("tree.svg", renderings.tree, "image/svg+xml")),
    hasRules && createButton(getMessage("save_rules"), onSaveRules),
  );
  const verdictBadge = createElement(`span.badge.${isSeparable ? "accepted" : "undecided"}`, {}, getMessage(isSeparable ? "separable" : "inseparable"));
  const textPanel = createPanel(getMessage("difference"), createParagraphs(comparison, highlightArguments, scrollToTree));
  textPanel.firstChild.append(verdictBadge);
  const treePanel = createPanel(getMessage("tree"), !isSeparable && createElement("p.notice", {}, getMessage("inseparable_notice")), tree.element, downloadButtons);
  return { textPanel, diagramPanels: [treePanel, createPanel(getMessage("argument_map"), argumentMap.element)] };
}

function createExplanationSummary(explanation) {
  const sentences = explanation.sentences.filter(({ role }) => role !== "alert");
  const joinSentences = (isCaveat) => sentences.filter(({ role }) => (role === "caveat") === isCaveat).map(({ text }) => text).join(" ");
  return [createAlerts(explanation), createElement("p", {}, joinSentences(false)), createElement("p.caveat", {}, joinSentences(true))];
}

/** Create the panel for one row's `report`: its explanation or probabilities, its true labels and its features. */
export function createRowPanel(embeddingSet, report, onClose) {
  const getHypothesisName = (hypothesisId) => capitalizeText(embeddingSet.hypotheses[hypothesisId]);
  const { explanation, truth: trueLabels } = report;
  const topProbabilities = Object.entries(report.probabilities).sort((first, second) => second[1] - first[1]).slice(0, MAX_HYPOTHESES);
  const featureRows = Object.entries(report.features).map(([feature, value]) => createTableRow(feature.replaceAll("_", " "), formatNumber(value)));
  const missingPackNotice = embeddingSet.pack && createElement("p.notice", {}, getMessage("pack_not_served", { pack: embeddingSet.pack.id }));
  const panel = createPanel(
    `${getMessage("row")} ${report.id}`,
    explanation ? createExplanationSummary(explanation) : missingPackNotice,
    createElement(
      "table",
      {},
      trueLabels && createTableRow(getMessage("true_diagnosis"), trueLabels.map(getHypothesisName).join(", ") || "–"),
      !explanation && topProbabilities.map(([id, probability]) => createTableRow(getHypothesisName(id), formatPercent(probability))),
    ),
    featureRows.length > 0 &&
      createElement("details", { open: !explanation }, createElement("summary", {}, getMessage("features")), createElement("table", {}, featureRows)),
    createElement("div.row", {}, createButton(getMessage("close"), onClose)),
  );
  if (report.no_safe_prediction) panel.firstChild.append(createElement("span.badge.undecided", {}, getMessage("no_safe_prediction")));
  return panel;
}
