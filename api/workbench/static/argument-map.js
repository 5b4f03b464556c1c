// The argument map, and the inspector that lists the critical questions of the selected arguments.

import { createButton, createElement } from "./dom.js";
import { formatNumber, getMessage } from "./i18n.js";

const UNCHALLENGEABLE_SCHEMES = ["doubt", "objection", "estimate"]; // the service rejects challenges to these
const SCROLL_MARGIN_PX = 70;

/**
 * Embed the markup `svg`. A click on an argument calls `onSelect` with an array of its id.
 * @returns The `element`, with `highlightArguments(ids)` and `scrollToArguments(ids)`.
 */
export function createArgumentMap(svg, onSelect) {
  const svgElement = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const element = createElement("div.map", { tabIndex: 0, role: "group", "aria-label": getMessage("argument_map") }, svgElement);
  element.onclick = ({ target }) => {
    const argumentId = target.closest("[data-argument]")?.dataset.argument;
    if (argumentId) onSelect([argumentId]);
  };
  const nodes = [...svgElement.querySelectorAll("[data-argument]")];

  // scrollIntoView would also scroll the page under the pointer.
  function scrollToArguments(argumentIds, behavior = "instant") {
    const matchingNodes = nodes.filter((node) => argumentIds.includes(node.dataset.argument));
    const targetNode = matchingNodes.find((node) => node.dataset.label && !node.dataset.argument.startsWith("a:summary")) ?? matchingNodes[0];
    if (!targetNode) return;
    const nodeRect = targetNode.getBoundingClientRect();
    const mapRect = element.getBoundingClientRect();
    const left = nodeRect.left - mapRect.left - (mapRect.width - nodeRect.width) / 2;
    element.scrollBy({ left, top: nodeRect.top - mapRect.top - SCROLL_MARGIN_PX, behavior });
  }

  function highlightArguments(argumentIds) {
    for (const node of nodes) node.classList.toggle("highlighted", argumentIds.includes(node.dataset.argument));
    scrollToArguments(argumentIds, "auto");
  }

  return { element, highlightArguments, scrollToArguments };
}

function createArgumentCard(graph, argument, actions) {
  const getConclusionText = () => graph.statements.find((statement) => statement.id === argument.conclusion).text;
  const title = argument.evidence.length || argument.rule ? argument.text : getConclusionText();
  const isChallengeable = argument.label !== "out" && !UNCHALLENGEABLE_SCHEMES.includes(argument.scheme);
  const questionItems = argument.critical_questions.map(({ id, text, status, value }) => {
    const valueText = typeof value === "number" ? ` (${formatNumber(Number(value.toPrecision(2)), { maximumSignificantDigits: 2 })})` : "";
    const raiseQuestion = () => actions.addChallenge({ argument: argument.id, question: id }, `${title} ${text}`);
    return createElement(
      "li",
      {},
      createElement("span", {}, text, " ", createElement("small", {}, getMessage(status), valueText)),
      isChallengeable && createButton(getMessage("raise_question"), raiseQuestion, { "aria-label": `${getMessage("raise_question")}: ${text}` }),
    );
  });
  const objectionLabel = getMessage("objection_label");
  const objectionInput = createElement("input", { required: true, maxLength: 1000, pattern: ".*\\S.*", placeholder: objectionLabel, "aria-label": objectionLabel });
  const objectionForm = createElement("form.row", {}, objectionInput, createElement("button", {}, getMessage("submit_objection")));
  objectionForm.onsubmit = (event) => {
    event.preventDefault();
    const text = objectionInput.value;
    actions.addChallenge({ argument: argument.id, text }, `${title} ${getMessage("quotation", { text })}`);
  };
  return createElement(
    "div.argument",
    { role: "group", "aria-label": title },
    createElement("strong", {}, title),
    createElement(`span.badge.${argument.label}`, {}, getMessage(argument.label)),
    createElement("ul", {}, questionItems),
    isChallengeable && objectionForm,
  );
}

/** Create the inspector for the arguments with `argumentIds`, or return false if `graph` has none of them. */
export function createArgumentInspector(graph, argumentIds, actions, onClose) {
  const cards = graph.arguments.filter(({ id }) => argumentIds.includes(id)).map((argument) => createArgumentCard(graph, argument, actions));
  const header = createElement("div.row.space-between", {}, createElement("h3", {}, getMessage("arguments")), createButton(getMessage("close"), onClose));
  return cards.length > 0 && createElement("div.inspector", {}, header, cards);
}
