// Renders an explanation: the differential, the text, the next questions and the argument map.

import { createArgumentInspector, createArgumentMap } from "./argument-map.js";
import { createButton, createElement, createErrorMessage, createPanel, setChildren } from "./dom.js";
import { capitalizeText, formatPercent, getMessage } from "./i18n.js";

const MAX_HYPOTHESES = 8;
const STATUS_ICONS = { accepted: "✓", rejected: "✕", undecided: "?" };
const ROLES_BY_PARAGRAPH_CLASS = { prose: ["doubt", "body"], notice: ["notice"], caveat: ["caveat"] };

function createStatusBadge(status) {
  return createElement(`span.badge.${status}`, {}, createElement("span", { "aria-hidden": "true" }, STATUS_ICONS[status]), getMessage(status));
}

/** Create one paragraph for each alert of `explanation`. */
export function createAlerts(explanation) {
  return explanation.alerts.map(({ severity, text }) => createElement(`p.alert.${severity}`, { role: "alert" }, text));
}

/** Create a panel that shows the markup `svg` as an image. */
export function createFigurePanel(svg, altText) {
  return createPanel(getMessage("figure"), createElement("img.figure", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: altText }));
}

// Returns the ids of the hypotheses whose probability the text withholds. A null entry applies to all hypotheses.
function listWithheldHypotheses({ evidence, set_aside: setAsideIds = [] }) {
  return [...setAsideIds, ...evidence.filter(({ unreadable, withdrawn }) => unreadable && !withdrawn).map(({ hypothesis }) => hypothesis)];
}

// Returns the side of the threshold that the case is on or, without a threshold, the likeliest hypothesis.
function getLeadingHypothesis({ prediction, decision }) {
  if (!decision?.side) return prediction.top;
  return decision.side === "below" ? prediction.hypotheses.find(({ id }) => id !== decision.positive)?.id : decision.positive;
}

function getHypothesisStatus(explanation, hypothesisId) {
  const { verdict, verdicts, graph } = explanation;
  const hasUndecidedEstimate = graph.arguments.some(({ id, label }) => id === `a:estimate:${hypothesisId}` && label === "undecided");
  const isUndecided = !verdict.hypothesis && (hypothesisId === getLeadingHypothesis(explanation) || hasUndecidedEstimate);
  return verdicts?.find(({ label }) => label === hypothesisId).status ?? (verdict.hypothesis === hypothesisId ? "accepted" : isUndecided && "undecided");
}

function createProbabilityBar(probability, interval, threshold) {
  const bar = createElement("span.bar", { "aria-hidden": "true" }, createElement("span.fill"), interval && createElement("span.whisker"), threshold && createElement("span.threshold"));
  const cssVariables = { "--probability": probability, "--lower-bound": interval?.[0], "--upper-bound": interval?.[1], "--threshold": threshold };
  for (const [name, value] of Object.entries(cssVariables)) bar.style.setProperty(name, value);
  return bar;
}

function createDifferentialPanel(pack, explanation, actions) {
  const { prediction, verdicts, decision } = explanation;
  const replyContainer = createElement("div", { "aria-live": "polite" });

  async function showWhyReply(hypothesisId) {
    try {
      const response = await actions.askWhy(hypothesisId);
      const displayedTexts = new Set(explanation.sentences.filter(({ role }) => role !== "body").map(({ text }) => text));
      const newTexts = response.sentences.map(({ text }) => text).filter((text) => !displayedTexts.has(text));
      const closeButton = createButton(getMessage("close"), () => setChildren(replyContainer));
      setChildren(replyContainer, createElement("div.reply", {}, createElement("p", {}, newTexts.join(" ")), closeButton));
    } catch (error) {
      setChildren(replyContainer, createErrorMessage(error));
    }
  }

  const descriptions = pack.hypotheses.flatMap((hypothesis) => [hypothesis, ...(hypothesis.subtypes ?? [])]);

  function createHypothesisRow({ id, probability, interval, isSubtype }) {
    const name = capitalizeText(descriptions.find((hypothesis) => hypothesis.id === id).name);
    const status = isSubtype ? explanation.verdict.subtype === id && "accepted" : getHypothesisStatus(explanation, id);
    const buttonText = getMessage((verdicts || isSubtype ? status === "accepted" : id === getLeadingHypothesis(explanation)) ? "why" : "why_not");
    const risk = id === decision?.positive ? decision : null;
    const intervalText = interval && `${getMessage("range")} ${[...new Set(interval.map(formatPercent))].join(" – ")}`;
    return createElement(
      isSubtype ? "li.subtype" : "li",
      {},
      createElement("span.name", {}, name, status && createStatusBadge(status)),
      prediction.outcome ? createElement("span") : createProbabilityBar(probability, interval, risk?.threshold),
      createElement(
        "span.estimate",
        {},
        !prediction.outcome && createElement("strong", {}, risk?.percent ?? formatPercent(probability)),
        interval && createElement("small", {}, intervalText),
        risk?.side && createElement("small", {}, getMessage(risk.side === "above" ? "above_threshold" : "below_threshold")),
      ),
      createButton(buttonText, () => showWhyReply(id), { "aria-label": `${buttonText} ${name}`, "data-key": `why:${id}` }),
    );
  }

  const withheldIds = listWithheldHypotheses(explanation);
  const rows = (prediction.outcome?.bands ?? prediction.hypotheses).filter(({ id }) => !withheldIds.includes(id)).slice(0, MAX_HYPOTHESES)
    .flatMap((estimate) => [estimate, ...(estimate.subtypes ?? []).map((subtype) => ({ ...subtype, isSubtype: true }))])
    .filter(({ id }) => !withheldIds.includes(id))
    .map(createHypothesisRow);
  return createPanel(getMessage(prediction.outcome ? "outcome_bands" : "differential"), createElement("ol.differential", {}, rows), replyContainer);
}

function createQuestionRow(pack, question, actions) {
  const finding = pack.findings.find(({ id }) => id === question.finding);
  const createStateButton = (stateId) =>
    createButton(capitalizeText(finding.labels[stateId]), () => actions.answerQuestion(finding.id, stateId), { "data-key": `next:${question.red_flag}:${stateId}` });
  const answerButtons = finding.numeric ? createButton(getMessage("enter_value"), () => actions.answerQuestion(finding.id)) : finding.states.map(createStateButton);
  const redFlagBadge = question.red_flag && createElement("span.badge.red-flag", {}, getMessage("red_flag"));
  return createElement(
    "div.question",
    { role: "group", "aria-label": question.text },
    createElement("div", {}, createElement("strong", {}, question.text), redFlagBadge, createElement("small", {}, question.reason)),
    createElement("div.row", {}, answerButtons),
  );
}

function createScreeningRow(pack, { id, text, findings: findingIds, red_flag: isRedFlag, none_answer: noneAnswer }, actions) {
  function createFindingButton(findingId) {
    const finding = pack.findings.find(({ id }) => id === findingId);
    const abnormalStates = finding.numeric ? [] : finding.states.filter((stateId) => stateId !== noneAnswer[findingId]);
    // With several abnormal states, or a number, the button leads to the finding's field.
    const value = abnormalStates.length === 1 ? abnormalStates[0] : undefined;
    return createButton(capitalizeText(finding.name), () => actions.answerQuestion(findingId, value), { "data-key": `screening:${findingId}` });
  }

  const noneButton = createButton(getMessage("none_of_them"), () => actions.answerQuestions(noneAnswer), { className: "primary", "data-key": "screening" });
  const redFlagBadge = isRedFlag && createElement("span.badge.red-flag", {}, getMessage("red_flag"));
  return createElement(
    "div.question.screening",
    { role: "group", "aria-label": text, "data-screening": id },
    createElement("div", {}, createElement("strong", {}, text), redFlagBadge, createElement("small", {}, getMessage("screening_help"))),
    createElement("div.row", {}, Object.keys(noneAnswer).length > 0 && noneButton, findingIds.map(createFindingButton)),
  );
}

function createNextQuestionPanel(pack, { stop, questions, screening, explanation }, actions) {
  if (stop) return createPanel(getMessage("next_question"), createElement("p", {}, getMessage("no_further_question")));
  // Both are shown, since red-flag screening can take a dozen answers.
  const redFlagQuestion = questions.find((question) => question.red_flag);
  const isInformative = ({ finding, information, crossing_probability }) =>
    explanation.prediction.outcome || information >= pack.thresholds.min_information || crossing_probability > 0 || explanation.decision?.decisive_unknowns.includes(finding);
  const mostInformativeQuestion = questions.find((question) => !question.red_flag && isInformative(question));
  const rows = [redFlagQuestion, mostInformativeQuestion].filter(Boolean).map((question) => {
    const group = screening.find(({ red_flag: isRedFlag, findings }) => isRedFlag === question.red_flag && (isRedFlag || findings.includes(question.finding)));
    return group ? createScreeningRow(pack, group, actions) : createQuestionRow(pack, question, actions);
  });
  return createPanel(getMessage("next_question"), rows);
}

/** Create the paragraphs of `explanation`. Hovering on a sentence passes its argument ids to `onHighlight`, and activating it to `onSelect`. */
export function createParagraphs(explanation, onHighlight, onSelect) {
  function createSentence({ text, arguments: argumentIds, role }) {
    const span = createElement(`span.sentence.${role}`, { tabIndex: 0, role: "button", "data-key": text }, text);
    span.onmouseenter = span.onfocus = () => onHighlight(argumentIds);
    span.onmouseleave = span.onblur = () => onHighlight([]);
    span.onclick = () => onSelect(argumentIds);
    span.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      onSelect(argumentIds);
    };
    return [span, " "];
  }

  return Object.entries(ROLES_BY_PARAGRAPH_CLASS).map(([className, roles]) => {
    const sentences = explanation.sentences.filter(({ role }) => roles.includes(role)).map(createSentence);
    return sentences.length > 0 && createElement(`p.${className}`, {}, sentences);
  });
}

/** Create the panels for `explanation`. `response` supplies its renderings and the next questions. */
export function createResultView(pack, explanation, response, state, actions) {
  const inspectorContainer = createElement("div", { "aria-live": "polite" });

  function selectArguments(argumentIds) {
    state.selectedArgumentIds = argumentIds;
    setChildren(inspectorContainer, argumentIds && createArgumentInspector(explanation.graph, argumentIds, actions, () => selectArguments(null)));
  }

  function toggleMapSize() {
    state.isMapExpanded = !state.isMapExpanded;
    expandButton.ariaPressed = String(state.isMapExpanded);
  }

  const argumentMap = createArgumentMap(response.renderings.svg, (argumentIds) => {
    selectArguments(argumentIds);
    inspectorContainer.scrollIntoView({ block: "nearest" });
  });
  selectArguments(state.selectedArgumentIds);
  requestAnimationFrame(() => argumentMap.scrollToArguments(explanation.sentences.find(({ role }) => role === "body")?.arguments ?? []));
  const challengeItems = state.challenges.map(({ text }, index) =>
    createElement("li", {}, createElement("span", {}, text), createButton(getMessage("remove_challenge"), () => actions.removeChallenge(index))),
  );
  const { figure } = response.renderings;
  const withheldIds = listWithheldHypotheses(explanation);
  const hasDifferential = !withheldIds.includes(null) && pack.hypotheses.some(({ id }) => !withheldIds.includes(id));
  const expandButton = createButton(getMessage("expand_map"), toggleMapSize, { className: "expand-toggle", ariaPressed: String(Boolean(state.isMapExpanded)) });
  const explanationPanel = createPanel(
    getMessage("explanation"),
    createParagraphs(explanation, argumentMap.highlightArguments, selectArguments),
    createElement("small", {}, getMessage("sentence_help")),
    inspectorContainer,
    createElement("div.row", {}, createButton(getMessage("print_report"), actions.openReport), createButton(getMessage("save_report"), actions.saveReport)),
  );
  return [
    state.userDiagnosis && createElement("p.user-diagnosis", {}, `${getMessage("user_diagnosis")}: `, createElement("strong", {}, state.userDiagnosis)),
    hasDifferential && createDifferentialPanel(pack, explanation, actions),
    figure && createFigurePanel(figure, explanation.text),
    createElement(
      "div.side-by-side",
      {},
      createElement(
        "div",
        {},
        explanationPanel,
        challengeItems.length > 0 && createPanel(getMessage("challenges"), createElement("ul.challenges", {}, challengeItems)),
        response.questions && createNextQuestionPanel(pack, response, actions),
      ),
      createPanel(getMessage("argument_map"), expandButton, argumentMap.element),
    ),
  ];
}
