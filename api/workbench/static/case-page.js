// The case page: the input form on the left, and on the right the result, which is requested again after every change.

import { fetchJson, sendRequest } from "./api.js";
import {
  createButton,
  createElement,
  createErrorMessage,
  createPanel,
  createRestartableTask,
  createSelect,
  downloadFile,
  setChildren,
  setChildrenPreservingFocus,
} from "./dom.js";
import { createFindingsForm } from "./findings-form.js";
import { capitalizeText, getMessage } from "./i18n.js";
import { createRecordingsForm } from "./recordings-form.js";
import { createAlerts, createFigurePanel, createResultView } from "./result-view.js";

/** Create the case page. Its state is stored in `packState.case`. */
export function createCasePage({ pack, settings, packState }) {
  const state = (packState.case ??= { findings: {}, files: [], metadata: {}, challenges: [], style: "adaptive", userDiagnosis: null });
  const hasRecordings = pack.modality.has_recordings;
  const output = createElement("div.output", { id: "result", tabIndex: -1 });
  const removedChallengeNotices = createElement("div");

  function buildRequestBody(extraFields) {
    const { lang, audience } = settings;
    const challenges = state.challenges.map(({ challenge }) => challenge);
    const fields = { lang, audience, style: state.style, challenges, ...extraFields };
    if (!hasRecordings) return { findings: state.findings, ...fields };
    const formData = new FormData();
    for (const file of state.files) formData.append("file", file);
    for (const [name, value] of Object.entries({ ...state.findings, ...state.metadata, ...fields })) {
      if (name === "challenges") formData.append(name, JSON.stringify(value));
      else for (const item of [value].flat()) if (item !== "") formData.append(name, item);
    }
    return formData;
  }

  const updateResult = createRestartableTask(async (signal) => {
    if (hasRecordings && !state.files.length) return setChildren(output, createElement("p.empty", {}, getMessage("upload_prompt")));
    // Clear the previous recording's result, so that it is never shown beside the current recording.
    if (hasRecordings) setChildren(output, createElement("p.empty", { role: "status" }, getMessage("loading")));
    output.ariaBusy = "true";
    for (const field of form.element.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
    try {
      const isResultHidden = settings.isBlindMode && state.userDiagnosis === null;
      const include = pack.figure ? ["svg", isResultHidden ? "trace" : "figure"] : ["svg"];
      const response = await fetchJson(`packs/${pack.id}/${hasRecordings ? "explain" : "next"}`, buildRequestBody({ include }), signal);
      const explanation = response.explanation ?? response;
      const content = isResultHidden
        ? [pack.figure && createFigurePanel(response.renderings.trace, getMessage("recording")), createUserDiagnosisPanel()]
        : createResultView(pack, explanation, response, state, actions);
      setChildrenPreservingFocus(output, createAlerts(explanation), content);
    } catch (error) {
      if (signal.aborted) return;
      const [, challengeIndex] = error.field?.match(/^challenges\.(\d+)/) ?? [];
      const [, findingId] = error.field?.match(/^findings\.(.+)/) ?? [];
      if (challengeIndex !== undefined) {
        const [{ text }] = state.challenges.splice(challengeIndex, 1);
        removedChallengeNotices.append(createElement("p.notice", { role: "status" }, `${getMessage("challenge_removed")} ${text}`));
        return updateResult();
      }
      await showError(error, findingId, signal);
    }
    output.ariaBusy = "false";
  });

  // An invalid value in one field must not hide the alerts that the other findings raise.
  async function showError(error, invalidFindingId, signal) {
    form.element.querySelector(`input[data-key="${CSS.escape(invalidFindingId)}"]`)?.setAttribute("aria-invalid", "true");
    let partialExplanation;
    if (invalidFindingId && !hasRecordings) {
      const body = { ...buildRequestBody(), findings: { ...state.findings, [invalidFindingId]: null }, challenges: [] };
      partialExplanation = await fetchJson(`packs/${pack.id}/explain`, body, signal).catch(() => null);
    }
    signal.throwIfAborted();
    setChildren(output, partialExplanation && createAlerts(partialExplanation), createErrorMessage(error));
  }

  function createUserDiagnosisPanel() {
    const diagnoses = [...pack.hypotheses.map(({ name }) => capitalizeText(name)), getMessage("unsure")];
    const buttons = diagnoses.map((diagnosis) =>
      createButton(diagnosis, () => {
        state.userDiagnosis = diagnosis;
        updateResult().then(() => output.focus());
      }),
    );
    return createPanel(getMessage("user_diagnosis_prompt"), createElement("div.row", {}, buttons));
  }

  const restoreFocus = () => (output.querySelector(".inspector button") ?? output).focus({ preventScroll: true });
  const fetchReport = async () => (await sendRequest(`packs/${pack.id}/explain`, buildRequestBody({ format: "html" }))).text();
  const actions = {
    askWhy: (hypothesis) => fetchJson(`packs/${pack.id}/why`, buildRequestBody({ hypothesis })),
    answerQuestion: (findingId, value) => form.enterFinding(findingId, value),
    answerQuestions: (values) => form.enterFindings(values),
    addChallenge(challenge, text) {
      state.challenges.push({ challenge, text });
      updateResult().then(restoreFocus);
    },
    removeChallenge(index) {
      state.challenges.splice(index, 1);
      updateResult().then(restoreFocus);
    },
    saveReport: async () => downloadFile(`${pack.id}-report.html`, await fetchReport(), "text/html"),
    async openReport() {
      const reportWindow = open(); // before any await, since popups require transient user activation
      reportWindow.location = URL.createObjectURL(new Blob([await fetchReport()], { type: "text/html" }));
    },
  };

  function handleChange({ isNewCase } = {}) {
    if (isNewCase) Object.assign(state, { challenges: [], userDiagnosis: null, selectedArgumentIds: null });
    setChildren(removedChallengeNotices);
    updateResult();
  }

  const form = (hasRecordings ? createRecordingsForm : createFindingsForm)(pack, state, handleChange);
  const blindModeCheckbox = createElement("input", { type: "checkbox", checked: settings.isBlindMode });
  blindModeCheckbox.onchange = () => {
    settings.isBlindMode = blindModeCheckbox.checked;
    state.userDiagnosis = null;
    updateResult();
  };
  const styleOptions = Object.keys(pack.styles).map((name) => [name, capitalizeText(name.replaceAll("_", " + "))]);
  const toolbar = createElement(
    "div.row.toolbar",
    {},
    createSelect(getMessage("style"), styleOptions, state.style, (style) => {
      state.style = style;
      handleChange();
    }),
    createElement("label.checkbox-field", {}, blindModeCheckbox, getMessage("blind_mode")),
  );
  updateResult();
  return createElement(
    "div.columns",
    {},
    createButton(getMessage("skip_to_result"), () => output.focus(), { className: "skip-link" }),
    createElement("div.input", {}, form.element),
    createElement("div", {}, toolbar, removedChallengeNotices, output),
  );
}
