// The template editor: the source on the left, and its output for several cases on the right.

import { fetchJson } from "./api.js";
import { createButton, createElement, createErrorMessage, createPanel, createRestartableTask, downloadFile, setChildren } from "./dom.js";
import { getMessage } from "./i18n.js";

const MAX_PREVIEW_CASES = 5;
const SYNTHETIC_FINDING_COUNT = 5;
const MIN_EDITOR_ROWS = 16;
const DEBOUNCE_MS = 250;
const STYLE_STEP = { say: "mine", pick: "all", always: true, despite: ["revival", "difference"] };

function listPreviewCases(pack, enteredFindings = {}) {
  const enteredCases = Object.keys(enteredFindings).length ? [{ title: getMessage("entered_case"), findings: enteredFindings }] : [];
  // A pack without examples gets a synthetic case: its first categorical findings, each in its first state.
  const categoricalFindings = pack.findings.filter(({ states }) => states.length).slice(0, SYNTHETIC_FINDING_COUNT);
  const syntheticCase = { title: getMessage("example"), findings: Object.fromEntries(categoricalFindings.map(({ id, states }) => [id, states[0]])) };
  return [...enteredCases, ...(pack.examples.length ? pack.examples : [syntheticCase])].slice(0, MAX_PREVIEW_CASES);
}

/** Create the template editor page. The template is stored in localStorage, by pack and language. */
export function createEditorPage({ pack, settings: { lang, audience, isBlindMode }, packState }) {
  const storageKey = `template:${pack.id}:${lang}`; // a template contains no patient data, so it may be persisted
  const isResultHidden = isBlindMode && !packState.case?.userDiagnosis;
  const initialSource = localStorage.getItem(storageKey) || getMessage("starter_template");
  const editor = createElement("textarea", { value: initialSource, wrap: "off", spellcheck: false, "aria-label": getMessage("template_source") });
  const gutter = createElement("div.gutter", { "aria-hidden": "true" });
  const errorContainer = createElement("div");
  const previewContainer = createElement("div");

  function renderLineNumbers(errorLineNumber) {
    const lineNumbers = editor.value.split("\n").map((_, index) => index + 1);
    const createLineLabel = (lineNumber) =>
      lineNumber === errorLineNumber ? createElement("span.error-line", {}, `▶ ${lineNumber}`) : createElement("span", {}, lineNumber);
    setChildren(gutter, lineNumbers.map(createLineLabel));
    editor.rows = Math.max(lineNumbers.length + 1, MIN_EDITOR_ROWS);
    editor.ariaInvalid = String(Boolean(errorLineNumber));
  }

  const updatePreviews = createRestartableTask(async (signal, delayMs) => {
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    const previews = [];
    try {
      for (const { title, findings } of listPreviewCases(pack, isResultHidden ? {} : packState.case?.findings)) {
        const body = { pack: pack.id, findings, source: editor.value, lang, audience, step: STYLE_STEP };
        const response = await fetchJson("templates/preview", body, signal);
        const sentences = response.sentences.map(({ role, text }) => createElement(role === "body" ? "mark" : "span", {}, text, " "));
        previews.push(createElement("h3", {}, title), createElement("p.preview-text", {}, sentences));
      }
      setChildren(previewContainer, previews);
      setChildren(errorContainer);
    } catch (error) {
      if (signal.aborted) return;
      setChildren(errorContainer, createErrorMessage(error));
      renderLineNumbers(error.line);
    }
    previewContainer.classList.toggle("stale", errorContainer.hasChildNodes());
  });

  editor.oninput = () => {
    localStorage.setItem(storageKey, editor.value);
    renderLineNumbers();
    updatePreviews(DEBOUNCE_MS);
  };
  renderLineNumbers();
  updatePreviews(0);
  const downloadButtons = createElement(
    "div.row",
    {},
    createButton(getMessage("download_template"), () => downloadFile("mine.j2", editor.value, "application/octet-stream")),
    createButton(getMessage("download_style"), () => downloadFile("mine.yaml", `steps:\n  - ${JSON.stringify(STYLE_STEP)}\n`, "application/yaml")),
  );
  return createElement(
    "div.split-view",
    {},
    createPanel(
      getMessage("template_source"),
      createElement("div.editor", {}, gutter, editor),
      errorContainer,
      createElement("small", {}, getMessage("template_variables_help")),
      downloadButtons,
      createElement("small", {}, getMessage("template_install_help", { lang })),
    ),
    createPanel(getMessage("preview"), createElement("small", {}, getMessage("preview_help")), previewContainer),
  );
}
