// The input form of a pack with recordings. Its file input, audio players and metadata fields follow from `pack.modality`.

import { sendRequest } from "./api.js";
import { createElement, createErrorMessage, createOptions, createPanel, createSelect, setChildren } from "./dom.js";
import { createExamplePicker, createFindingRow } from "./findings-form.js";
import { capitalizeText, getMessage } from "./i18n.js";

const PLAYBACK_RATES = ["1", "0.75", "0.5", "0.25"];

function createAudioPlayer(file) {
  const audio = createElement("audio", { controls: true, loop: true, src: URL.createObjectURL(file), "aria-label": file.name });
  const rateOptions = PLAYBACK_RATES.map((rate) => [rate, `${rate}×`]);
  const rateSelect = createSelect(getMessage("playback_rate"), rateOptions, "1", (rate) => (audio.playbackRate = Number(rate)));
  return createElement("div.player", {}, audio, rateSelect);
}

// A raw binary file, such as a WFDB signal file, may have any suffix, so a modality that reads one gets no filter.
function getAcceptedSuffixes({ media_types: mediaTypes }) {
  return Object.values(mediaTypes).includes("application/octet-stream") ? "" : Object.keys(mediaTypes).join();
}

// An empty control is not sent, so the field's default applies. The items of an array are separated by commas.
function createMetadataRow({ name, label, type, choices }, state, onChange) {
  const value = [state.metadata[name] ?? ""].flat().join(", ");
  const options = type === "boolean" ? [["true", getMessage("boolean_true")], ["false", getMessage("boolean_false")]] : choices.map((choice) => [choice, choice]);
  const control = options.length
    ? createElement("select", {}, createOptions([["", getMessage("choose")], ...options], value))
    : createElement("input", { size: 7, value, inputMode: { number: "decimal", integer: "numeric" }[type] });
  control.onchange = () => {
    state.metadata[name] = type === "array" ? control.value.split(",").map((item) => item.trim()) : control.value.trim();
    onChange();
  };
  return createElement("label.finding", {}, capitalizeText(label), control);
}

/** Create the form that edits `state.files`, `state.findings` and `state.metadata`, and return it as `element`. */
export function createRecordingsForm(pack, state, onChange) {
  const { modality } = pack;
  const fileList = createElement("div");
  const fieldContainer = createElement("div");
  const fileInput = createElement("input", { type: "file", multiple: true, accept: getAcceptedSuffixes(modality) });

  function renderForm() {
    for (const audio of fileList.querySelectorAll("audio")) URL.revokeObjectURL(audio.src);
    const createFileEntry = (file) => createElement("div.file", {}, createElement("strong", {}, file.name), modality.is_audible && createAudioPlayer(file));
    setChildren(fileList, state.files.map(createFileEntry));
    const createRows = (isMeasured) =>
      pack.findings.filter(({ measured }) => measured === isMeasured).map((finding) => createFindingRow(finding, state, onChange));
    const measuredRows = createRows(true);
    const hasOverride = pack.findings.some(({ id, measured }) => measured && id in state.findings);
    setChildren(
      fieldContainer,
      createRows(false),
      modality.metadata_fields.map((field) => createMetadataRow(field, state, onChange)),
      measuredRows.length > 0 &&
        createElement("details", { open: hasOverride }, createElement("summary", {}, getMessage("own_measurements")), measuredRows),
    );
  }

  function setFiles(files) {
    state.files = files;
    renderForm();
    onChange({ isNewCase: true });
  }

  async function fetchExampleFile(fileName) {
    const response = await sendRequest(`packs/${pack.id}/examples/${encodeURIComponent(fileName)}`);
    return new File([await response.blob()], fileName);
  }

  async function loadExample(example) {
    try {
      const files = await Promise.all((example?.files ?? []).map(fetchExampleFile));
      Object.assign(state, { findings: {}, metadata: {} });
      fileInput.value = "";
      setFiles(files);
    } catch (error) {
      fileList.append(createErrorMessage(error));
    }
  }

  fileInput.onchange = () => {
    // The findings and metadata of the previous recording do not apply to the new one.
    if (state.files.length) Object.assign(state, { findings: {}, metadata: {} });
    setFiles([...fileInput.files]);
  };
  renderForm();
  const uploadField = createElement("label.upload", {}, createElement("span", {}, getMessage("files")), fileInput, createElement("small", {}, modality.file_help));
  return { element: createPanel(getMessage("recording"), createExamplePicker(pack, loadExample), uploadField, fileList, fieldContainer) };
}
