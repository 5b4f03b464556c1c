// The custom element <argxai-panel>: an explanation with its dialogue, for a side panel. See docs/web-component.md.

// The service inserts the `panel` section of each language's messages.yaml.
const MESSAGES_BY_LANGUAGE = /* messages */ {};
const REQUEST_TIMEOUT_MS = 150_000; // longer than the service's default limit for a recording
const RENDERING_NAMES = ["fragment", "compact-map"];
const CHALLENGE_ID_PREFIX = "a:challenge:";
const STYLE_PATTERN = /^<style>(.*?)<\/style>/s;
const PANEL_STYLES = `
  :host { display: block; font: 14px/1.45 system-ui, "Liberation Sans", sans-serif; color: #1c2733; background: #fff; color-scheme: light; overflow-wrap: anywhere; }
  :host([hidden]) { display: none; }
  * { box-sizing: border-box; }
  h2 { font-size: 14px; margin: 14px 0 4px; }
  p { margin: 0 0 6px; }
  button, input, select, textarea { font: inherit; color: inherit; min-height: 28px; max-width: 100%; border: 1px solid #6b7885; border-radius: 3px; background: #fff; }
  button { padding: 2px 9px; color: #14507a; cursor: pointer; text-align: left; }
  button.primary { color: #fff; background: #14507a; }
  button.inline { float: right; min-height: 24px; margin-left: 6px; padding: 0 6px; border-color: #b8c2cc; font-size: 12px; font-weight: 400; overflow-wrap: normal; }
  li > p { display: flow-root; }
  :focus-visible { outline: 3px solid #14507a; outline-offset: 1px; }
  label { display: block; margin-bottom: 6px; }
  label > :is(input, select, textarea) { display: block; width: 100%; }
  summary { padding: 4px 0; color: #14507a; cursor: pointer; }
  small { display: block; color: #52606d; font-size: 12px; }
  .buttons { display: flex; flex-wrap: wrap; gap: 6px; margin: 6px 0; }
  .box { margin: 6px 0; padding: 8px; border: 1px solid #b8c2cc; border-radius: 3px; background: #f6f8fa; }
  .hypothetical { border: 2px dashed #52606d; }
  .reply-alert { padding-left: 8px; border-left: 4px solid #a3231b; font-weight: 600; }
  .error { border: 2px solid #a3231b; background: #fff; }
  .challenges { margin: 0; padding-left: 20px; }
  .status { position: sticky; top: 0; z-index: 1; height: 0; margin: 0; text-align: right; }
  .status > span { padding: 4px 10px; color: #fff; background: #1c2733; }
  .status > .idle { position: absolute; left: 0; width: 1px; height: 1px; padding: 0; overflow: hidden; clip-path: inset(50%); }
  [aria-busy="true"] { min-height: 2em; }
  [aria-busy="true"] button { cursor: progress; }
`;

const styleSheetsBySource = new Map();

// Constructed style sheets work under a Content-Security-Policy that forbids inline styles.
function getStyleSheet(source) {
  if (!styleSheetsBySource.has(source)) {
    styleSheetsBySource.set(source, new CSSStyleSheet());
    styleSheetsBySource.get(source).replaceSync(source);
  }
  return styleSheetsBySource.get(source);
}

/** Create an element from `selector` ("tag.class"). Strings among `children` become text nodes, never markup. */
function createElement(selector, properties = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = Object.assign(document.createElement(tagName), properties);
  element.classList.add(...classNames);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const createButton = (text, onclick, properties = {}) => createElement("button", { type: "button", onclick, ...properties }, text);
const createField = (label, control) => createElement("label", {}, label, control);
const createOption = (value, text) => createElement("option", { value }, text);
const capitalizeText = (text) => (/^.[A-Z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

function createForm(onSubmit, ...children) {
  const form = createElement("form", {}, children);
  form.onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return form;
}

/** Return a copy that shares only the immutable files with `patientCase`. It also accepts a framework's proxy. */
function copyCase({ files = {}, ...fields }) {
  const fileLists = Object.entries(files ?? {}).map(([name, value]) => [name, value instanceof Blob ? [value] : [...value]]);
  const copy = JSON.parse(JSON.stringify(fields));
  return { ...copy, findings: copy.findings ?? {}, challenges: copy.challenges ?? [], skipped: copy.skipped ?? [], files: Object.fromEntries(fileLists) };
}

function areCasesEqual(first, second) {
  const [firstFiles, secondFiles] = [first, second].map(({ files }) => Object.values(files).flat());
  return JSON.stringify(first) === JSON.stringify(second) && firstFiles.every((file, index) => file === secondFiles[index]);
}

/** Return `challenges` without those that `shouldRemove` selects and the answers to them. The rest are renumbered. */
function removeChallenges(challenges, shouldRemove) {
  const newIds = new Map();
  const retainedChallenges = [];
  for (const [index, challenge] of challenges.entries()) {
    const isAnswer = challenge.argument?.startsWith(CHALLENGE_ID_PREFIX);
    if (shouldRemove(challenge, index) || (isAnswer && !newIds.has(challenge.argument))) continue;
    retainedChallenges.push(isAnswer ? { ...challenge, argument: newIds.get(challenge.argument) } : challenge);
    newIds.set(CHALLENGE_ID_PREFIX + (index + 1), CHALLENGE_ID_PREFIX + retainedChallenges.length);
  }
  return retainedChallenges;
}

/** Return the body for a case: an object to send as JSON, or FormData if the case has files. */
function buildRequestBody({ files, metadata, skipped, ...caseFields }, options) {
  const fields = Object.entries({ ...caseFields, ...options }).filter(([, value]) => value !== null && value !== undefined);
  if (Object.values(files).flat().length === 0) return Object.fromEntries(fields);
  const formData = new FormData();
  for (const [name, fileList] of Object.entries(files)) for (const file of fileList) formData.append(name, file);
  for (const [name, value] of [...fields, ...Object.entries(metadata ?? {})]) {
    if (name === "bundle") {
      formData.append(name, new Blob([JSON.stringify(value)]), "bundle.json"); // A field could hold only 1 MB.
      continue;
    }
    const isRepeated = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item !== "object");
    for (const item of isRepeated ? value : [value]) formData.append(name, typeof item === "object" ? JSON.stringify(item) : item);
  }
  return formData;
}

export class ArgxaiPanel extends HTMLElement {
  static observedAttributes = ["service", "pack", "lang", "audience", "text-style", "pack-version", "author"];

  #status = createElement("p.status", { role: "status" });
  #errorContainer = createElement("div");
  #content = createElement("div");
  #case = null; // the case that `#response` answers, or is being requested for
  #emittedCase = null;
  #history = []; // earlier values of `#case`
  #response = null;
  #descriptions = new Map(); // by link name; "" is the pack itself
  #controller = null; // of the pending request
  #isLoadScheduled = false;
  #focusTarget = "result"; // or "question": the part that takes the focus after the next answer
  #apiKey;
  #fetch;
  #author;

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(this.#status, this.#errorContainer, this.#content);
    this.shadowRoot.adoptedStyleSheets = [getStyleSheet(PANEL_STYLES)];
    // After a fast response, the second click of a double click would answer the next question.
    const suppressRepeat = (event) => {
      const isRepeat = event.detail > 1 || (event.repeat && event.key === "Enter" && !event.target.matches("textarea"));
      if (!isRepeat || !event.target.closest("button, form") || (event.type === "click" && !event.target.closest("button"))) return;
      event.preventDefault();
      event.stopPropagation();
    };
    for (const type of ["click", "keydown"]) this.shadowRoot.addEventListener(type, suppressRepeat, { capture: true });
    // A property that was set before the element was defined would hide its accessor.
    for (const name of ["apiKey", "fetch", "case"].filter((key) => Object.hasOwn(this, key))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
  }

  attributeChangedCallback(name, oldValue, newValue) {
    if (oldValue === newValue) return;
    if (name === "pack") this.#history = [];
    if (name === "author") this.#author = undefined;
    else this.#scheduleLoad();
  }

  /** The case as it now stands, with its `challenges` and `skipped` questions. Setting it starts a new dialogue. */
  get case() {
    return this.#case && copyCase(this.#case);
  }

  set case(patientCase) {
    const isEcho = patientCase && patientCase === this.#emittedCase && areCasesEqual(copyCase(patientCase), copyCase(this.#case));
    if (isEcho) return;
    this.#case = this.#emittedCase = null;
    this.#history = [];
    this.#scheduleLoad(); // first, so that no previous answer remains if `patientCase` is invalid
    this.#case = patientCase ? copyCase(patientCase) : null;
  }

  /** The explanation that is displayed, or null. */
  get explanation() {
    return this.#response && structuredClone(this.#response.explanation);
  }

  get apiKey() {
    return this.#apiKey;
  }

  set apiKey(apiKey) {
    this.#apiKey = apiKey;
    if (!this.#response) this.#scheduleLoad();
  }

  /** A function with the signature of `fetch`, which is used in its place. */
  get fetch() {
    return this.#fetch;
  }

  set fetch(customFetch) {
    this.#fetch = customFetch;
    if (!this.#response) this.#scheduleLoad();
  }

  // Requests

  #getMessage(key, values = {}) {
    const lang = this.lang.toLowerCase();
    const messages = MESSAGES_BY_LANGUAGE[lang] ?? MESSAGES_BY_LANGUAGE[lang.split("-")[0]] ?? MESSAGES_BY_LANGUAGE.en;
    return messages[key].replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
  }

  async #fetchJson(path, body, signal) {
    const baseUrl = new URL(this.getAttribute("service") ?? new URL(".", import.meta.url), document.baseURI).href.replace(/\/$/, "");
    const isJson = body && !(body instanceof FormData);
    const headers = { ...(isJson && { "Content-Type": "application/json" }), ...(this.#apiKey && { "X-API-Key": this.#apiKey }) };
    const options = { method: body ? "POST" : "GET", headers, body: isJson ? JSON.stringify(body) : body };
    const sendRequest = this.#fetch ?? fetch;
    let response;
    try {
      response = await sendRequest(`${baseUrl}/v1/packs/${path}`, { ...options, signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]) });
    } catch (cause) {
      throw new Error(this.#getMessage("unreachable"), { cause });
    }
    const responseBody = await response.json().catch(() => null);
    signal.throwIfAborted(); // A custom fetch may ignore the signal.
    if (response.ok && responseBody) return responseBody;
    throw Object.assign(new Error(responseBody?.detail ?? this.#getMessage("unreachable")), { problem: responseBody, status: response.status });
  }

  #postCase(operation, patientCase, parameters, signal) {
    const options = {
      lang: this.lang || null,
      audience: this.getAttribute("audience"),
      style: this.getAttribute("text-style"),
      pack_version: this.getAttribute("pack-version"),
      ...parameters,
    };
    return this.#fetchJson(`${encodeURIComponent(this.getAttribute("pack"))}/${operation}`, buildRequestBody(patientCase, options), signal);
  }

  /** Run `task` unless another is pending. It receives an AbortSignal, and returns the function that displays its result. */
  async #runTask(task) {
    if (this.#controller) return;
    const { signal } = (this.#controller = new AbortController());
    const hadFocus = this.matches(":focus-within");
    this.#errorContainer.replaceChildren();
    this.#setBusy(true);
    let displayResult;
    try {
      displayResult = await task(signal);
    } catch (error) {
      displayResult = (shouldFocus) => this.#showError(error, () => this.#runTask(task), shouldFocus);
    }
    if (signal.aborted) return;
    this.#controller = null;
    this.#setBusy(false);
    displayResult(this.matches(":focus-within") || (hadFocus && document.activeElement === document.body));
  }

  #setBusy(isBusy) {
    this.#content.ariaBusy = String(isBusy);
    this.#status.replaceChildren(...(isBusy ? [createElement("span", {}, this.#getMessage("busy"))] : []));
  }

  #showError(error, retry, shouldFocus) {
    const retryButton = createButton(this.#getMessage("retry"), retry);
    const summary = createElement("p", {}, createElement("strong", {}, this.#getMessage(this.#response ? "move_failed" : "load_failed")));
    this.#errorContainer.replaceChildren(createElement("div.box.error", { role: "alert" }, summary, createElement("p", {}, error.message), retryButton));
    if (shouldFocus) retryButton.focus();
    this.#emitEvent("argxai-error", { message: error.message, status: error.status ?? null, problem: error.problem ?? null });
  }

  #emitEvent(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  /** Remove the displayed answer at once, and request a new one after the host's synchronous changes. */
  #scheduleLoad() {
    this.#controller?.abort();
    this.#controller = this.#response = null;
    this.#content.replaceChildren();
    this.#errorContainer.replaceChildren();
    this.#setBusy(false);
    if (this.#isLoadScheduled) return;
    this.#isLoadScheduled = true;
    queueMicrotask(() => {
      this.#isLoadScheduled = false;
      if (this.#case && this.getAttribute("pack")) this.#runTask((signal) => this.#loadCase(signal));
    });
  }

  async #loadCase(signal) {
    const describePack = (name) => this.#fetchJson(`${encodeURIComponent(name)}?lang=${encodeURIComponent(this.lang || "en")}`, undefined, signal);
    const description = await describePack(this.getAttribute("pack"));
    const linkNames = description.links.filter((name) => this.#case.files[name]?.length || this.#case.linked?.[name]);
    // A linked pack may lack the language. Its findings are then not offered for a what-if.
    const linkEntries = await Promise.all(linkNames.map(async (name) => [name, await describePack(name).catch(() => null)]));
    signal.throwIfAborted();
    this.#descriptions = new Map([["", description], ...linkEntries.filter(([, linkDescription]) => linkDescription)]);
    return this.#evaluateCase(this.#case, this.#history, signal);
  }

  /** Request the answer for `patientCase`. Challenges that no longer apply are removed, so that they cannot hide an alert. */
  async #evaluateCase(patientCase, history, signal, hasNewChallenge = false) {
    const operation = this.#descriptions.get("").modality.has_recordings ? "explain" : "next";
    let { challenges } = patientCase;
    while (true) {
      try {
        const response = await this.#postCase(operation, { ...patientCase, challenges }, { include: RENDERING_NAMES }, signal);
        const { renderings, ...result } = response;
        const answer = { renderings, explanation: result, ...(operation === "next" && result) };
        const removedCount = patientCase.challenges.length - challenges.length;
        return (shouldFocus) => this.#commitCase({ ...patientCase, challenges }, history, answer, shouldFocus, removedCount);
      } catch (error) {
        const invalidIndex = Number(error.problem?.field?.match(/^challenges\.(\d+)/)?.[1]);
        if (hasNewChallenge || !challenges[invalidIndex]) throw error;
        challenges = removeChallenges(challenges, (_, index) => index === invalidIndex);
      }
    }
  }

  #commitCase(patientCase, history, response, shouldFocus, removedCount = 0) {
    const previousAlerts = new Set(this.#response?.explanation.alerts.map(({ text }) => text));
    const wasInQuestion = this.#focusTarget === "question";
    [this.#case, this.#history, this.#response] = [patientCase, history, response];
    this.#render(removedCount);
    this.#status.replaceChildren(createElement("span.idle", {}, this.#getMessage("updated")));
    const newAlerts = [...this.#content.querySelectorAll(".argxai-fragment > .argxai-alert")].filter((alert) => !previousAlerts.has(alert.lastChild.textContent));
    for (const alert of newAlerts) alert.role = "alert";
    // A new alert may be outside the viewport, so it takes the focus.
    const target = newAlerts[0] ?? (wasInQuestion && this.#content.querySelector(".question h2"));
    if (shouldFocus) Object.assign(target || this.#content.querySelector(".argxai-fragment > *"), { tabIndex: -1 }).focus();
    this.#emittedCase = this.case;
    this.#emitEvent("argxai-change", { case: this.#emittedCase, explanation: this.explanation });
  }

  // Dialogue moves

  #changeCase(changes, focusTarget, hasNewChallenge) {
    if (this.#controller) return;
    this.#focusTarget = focusTarget;
    const [patientCase, history] = [{ ...this.#case, ...changes }, [...this.#history, this.#case]];
    this.#runTask((signal) => this.#evaluateCase(patientCase, history, signal, hasNewChallenge));
  }

  #addChallenge(challenge) {
    const author = this.#getAuthor();
    this.#changeCase({ challenges: [...this.#case.challenges, { ...challenge, ...(author && { author }) }] }, "result", true);
  }

  #getAuthor() {
    return this.#author ?? this.getAttribute("author") ?? "";
  }

  /** Add `values` to the findings. An answer replaces an earlier doubt about its finding. */
  #answerQuestion(values) {
    const challenges = removeChallenges(this.#case.challenges, ({ finding }) => Object.hasOwn(values, finding));
    this.#changeCase({ findings: { ...this.#case.findings, ...values }, challenges }, "question");
  }

  /** Set the questions whose answers are not known. The findings stay unknown, so no request is needed. */
  #setSkipped(skipped) {
    if (this.#controller) return;
    this.#focusTarget = "question";
    this.#errorContainer.replaceChildren();
    this.#commitCase({ ...this.#case, skipped }, [...this.#history, this.#case], this.#response, this.matches(":focus-within"));
  }

  #undoStep() {
    if (this.#controller) return;
    this.#focusTarget = "result";
    const [patientCase, history] = [this.#history.at(-1), this.#history.slice(0, -1)];
    this.#runTask((signal) => this.#evaluateCase(patientCase, history, signal));
  }

  /** Run a move that leaves the case unchanged, and display its reply after `anchor`. */
  #requestReply(operation, parameters, anchor, opener) {
    this.#runTask(async (signal) => {
      const response = await this.#postCase(operation, this.#case, parameters, signal);
      return (shouldFocus) => {
        const displayedTexts = new Set(this.#response.explanation.sentences.filter(({ role }) => role !== "body").map(({ text }) => text));
        const isHypothetical = operation === "what-if";
        // For the unchanged case, the panel already shows the notices and the caveat, if in other words.
        const sentences = response.sentences.filter(({ text, role }) => !displayedTexts.has(text) && (isHypothetical || !["notice", "caveat"].includes(role)));
        const box = this.#openBox(anchor, opener, shouldFocus, [
          isHypothetical && createElement("p", {}, createElement("strong", {}, this.#getMessage("hypothetical"))),
          sentences.map(({ text, role }) => createElement(role === "alert" ? "p.reply-alert" : "p", {}, text)),
        ]);
        box.classList.add("reply", ...(isHypothetical ? ["hypothetical"] : []));
        this.#emitEvent("argxai-reply", { move: operation, parameters, response });
      };
    });
  }

  // Views

  /** Insert a box after `anchor` in place of any other. Closing it returns the focus to `opener`. */
  #openBox(anchor, opener, shouldFocus, children) {
    const closeBox = () => {
      box.remove();
      opener.focus();
    };
    const box = createElement("div.box.transient", { tabIndex: -1 }, children, createElement("div.buttons", {}, createButton(this.#getMessage("close"), closeBox)));
    box.addEventListener("keydown", (event) => event.key === "Escape" && closeBox());
    this.#content.querySelector(".transient")?.remove();
    anchor.after(box);
    if (shouldFocus) box.focus();
    return box;
  }

  #render(removedCount) {
    const { renderings, questions, explanation } = this.#response;
    const styleSources = [PANEL_STYLES];
    // These are the only strings that are parsed as markup. The service escapes all text in them.
    const [fragment, compactMap] = RENDERING_NAMES.map((name) => {
      styleSources.push(renderings[name].match(STYLE_PATTERN)?.[1] ?? "");
      return createElement("div", { innerHTML: renderings[name].replace(STYLE_PATTERN, "") });
    });
    this.shadowRoot.adoptedStyleSheets = styleSources.map(getStyleSheet);
    const isPatient = explanation.wording.audience === "patient"; // who is given no counterfactuals or claims to contest
    const parts = [
      fragment,
      removedCount > 0 && createElement("p.box", { role: "status" }, this.#getMessage("challenges_removed", { count: removedCount })),
      this.#createChallengeList(),
      this.#history.length > 0 && createElement("div.buttons", {}, createButton(this.#getMessage("undo"), () => this.#undoStep())),
      questions && this.#createQuestionSection(),
      compactMap,
      !isPatient && createElement("details.counter", {}, createElement("summary", {}, this.#getMessage("counter")), this.#createCounterForm()),
      !isPatient && this.#createWhatIfSection(),
    ];
    this.#content.replaceChildren(...parts.filter(Boolean));
    for (const item of this.#content.querySelectorAll("[data-hypothesis], [data-finding], [data-argument]")) this.#addItemButton(item);
  }

  /** Add the button for the hypothesis, finding or argument that a list item of a rendering names. */
  #addItemButton(item) {
    const { hypothesis, finding, argument } = item.dataset;
    const paragraph = item.firstElementChild;
    if (item.matches(".argxai-out[data-finding]")) return; // It is already withdrawn.
    const button = createElement("button.inline", { type: "button" });
    if (hypothesis) {
      button.textContent = this.#getMessage(this.#isLeading(hypothesis) ? "why" : "why_not");
      button.onclick = () => this.#requestReply("why", { hypothesis }, paragraph, button);
    } else if (finding) {
      const reports = this.#response.explanation.request.findings[finding];
      const sources = Array.isArray(reports) ? reports.map(({ source }) => source) : [];
      const createSourceButton = (source) => createButton(this.#getMessage("doubt_source", { source }), () => this.#addChallenge({ finding, source }));
      button.textContent = this.#getMessage("doubt");
      button.onclick = () =>
        sources.length > 1 ? this.#openBox(paragraph, button, true, createElement("div.buttons", {}, sources.map(createSourceButton))) : this.#addChallenge({ finding });
    } else {
      button.textContent = this.#getMessage("challenge");
      button.onclick = () => this.#openBox(paragraph, button, true, this.#createArgumentControls(argument));
    }
    button.ariaLabel = `${button.textContent} ${paragraph.querySelector(".argxai-claim").textContent}`;
    paragraph.prepend(button);
  }

  #isLeading(qualifiedId) {
    const { explanation } = this.#response;
    return [["", explanation], ...Object.entries(explanation.linked ?? {})].some(([linkName, { verdict, verdicts, prediction }]) => {
      const acceptedIds = (verdicts ?? [verdict]).filter(({ status }) => status === "accepted").flatMap(({ hypothesis, subtype }) => [hypothesis, subtype]);
      return (acceptedIds.length > 0 ? acceptedIds : [prediction.top]).some((id) => qualifiedId === (linkName ? `${linkName}/${id}` : id));
    });
  }

  #createArgumentControls(argumentId) {
    const questions = this.#response.explanation.graph.arguments.find(({ id }) => id === argumentId).critical_questions.filter(({ status }) => status !== "raised");
    const buttons = questions.map(({ id, text }) => createButton(text, () => this.#addChallenge({ argument: argumentId, question: id })));
    return [
      buttons.length > 0 && [createElement("p", {}, this.#getMessage("critical_questions")), createElement("div.buttons", {}, buttons)],
      this.#createCounterForm(argumentId),
    ];
  }

  /** Create the form for a counter-argument to `argumentId` or, without one, to the leading hypothesis. */
  #createCounterForm(argumentId) {
    const hypotheses = this.#descriptions.get("").hypotheses.flatMap((hypothesis) => [hypothesis, ...(hypothesis.subtypes ?? [])]);
    const textInput = createElement("textarea", { maxLength: 1000, rows: 2 });
    const diagnosisInput = createElement("input", { maxLength: 200, autocomplete: "off" });
    const authorInput = createElement("input", { maxLength: 200, value: this.#getAuthor() });
    const suggestions = createElement("datalist", { id: argumentId ? "argument-diagnoses" : "diagnoses" }, hypotheses.map(({ name }) => createOption(capitalizeText(name))));
    diagnosisInput.setAttribute("list", suggestions.id);
    const submitChallenge = () => {
      const [text, diagnosisName] = [textInput.value.trim(), diagnosisInput.value.trim()];
      if (!text && !diagnosisName) {
        textInput.setCustomValidity(this.#getMessage("counter_required"));
        return textInput.reportValidity();
      }
      const diagnosis = hypotheses.find(({ name }) => name.toLowerCase() === diagnosisName.toLowerCase())?.id ?? diagnosisName;
      const { verdict, prediction, set_aside: setAsideIds = [] } = this.#response.explanation;
      const leadingId = verdict.hypothesis ?? (setAsideIds.includes(prediction.top) ? null : prediction.top);
      const target = argumentId ? { argument: argumentId } : diagnosis ? {} : leadingId ? { hypothesis: leadingId } : { argument: "a:model" };
      if (authorInput.value.trim() !== this.#getAuthor()) this.#author = authorInput.value.trim();
      this.#addChallenge({ ...target, ...(text && { text }), ...(diagnosis && { diagnosis }) });
    };
    const form = createForm(
      submitChallenge,
      createField(this.#getMessage("counter_text"), textInput),
      createField(this.#getMessage("diagnosis"), diagnosisInput),
      suggestions,
      createField(this.#getMessage("author"), authorInput),
      createElement("button.primary", {}, this.#getMessage("submit")),
    );
    form.oninput = () => textInput.setCustomValidity("");
    return form;
  }

  #createChallengeList() {
    const { challenges } = this.#case;
    const { graph } = this.#response.explanation;
    const items = challenges.map(({ author, argument: targetId }, index) => {
      const findArgument = (argumentId) => graph.arguments.find(({ id }) => id === argumentId);
      const text = graph.statements.find(({ id }) => id === findArgument(CHALLENGE_ID_PREFIX + (index + 1))?.conclusion)?.text ?? "";
      const removeChallenge = () => this.#changeCase({ challenges: removeChallenges(challenges, (_, otherIndex) => otherIndex === index) }, "result");
      const label = this.#getMessage("remove_challenge");
      const button = createButton(label, removeChallenge, { className: "inline", ariaLabel: `${label} ${text}` });
      const details = [findArgument(targetId)?.text, author].filter(Boolean).map((detail) => createElement("small", {}, detail));
      return createElement("li", {}, createElement("p", {}, button, text, details));
    });
    return items.length > 0 && createElement("div", {}, createElement("h2", {}, this.#getMessage("challenges")), createElement("ol.challenges", {}, items));
  }

  /** Create the control for a value of `finding`: a number field or a list of its states. */
  #createValueControl(finding, hasUnknownOption) {
    if (finding.numeric) {
      const [min, max] = finding.limits;
      const input = createElement("input", { type: "number", step: "any", required: !hasUnknownOption, min: min ?? "", max: max ?? "" });
      input.placeholder = hasUnknownOption ? this.#getMessage("not_known") : "";
      const label = this.#getMessage("value") + (finding.unit ? ` (${finding.unit})` : "");
      return { element: createField(label, input), getValue: () => (input.value === "" ? null : input.valueAsNumber) };
    }
    const options = finding.states.map((state) => createOption(state, capitalizeText(finding.labels[state] ?? state)));
    const select = createElement("select", {}, options, hasUnknownOption && createOption("", this.#getMessage("not_known")));
    return { element: createField(this.#getMessage("value"), select), getValue: () => select.value || null };
  }

  #createWhatIfSection() {
    const findingsByName = new Map();
    const groups = [...this.#descriptions].map(([linkName, { title, findings }]) => {
      const options = findings.toSorted((first, second) => first.name.localeCompare(second.name)).map((finding) => {
        const name = linkName ? `${linkName}/${finding.id}` : finding.id;
        findingsByName.set(name, finding);
        return createOption(name, capitalizeText(finding.name));
      });
      return createElement("optgroup", { label: capitalizeText(title) }, options);
    });
    const select = createElement("select", { required: true }, createOption("", this.#getMessage("choose")), groups);
    const valueContainer = createElement("div");
    const submitButton = createElement("button.primary", {}, this.#getMessage("submit"));
    let valueControl;
    select.onchange = () => {
      valueControl = select.value ? this.#createValueControl(findingsByName.get(select.value), true) : null;
      valueContainer.replaceChildren(valueControl?.element ?? "");
    };
    const requestWhatIf = () => this.#requestReply("what-if", { changes: { [select.value]: valueControl.getValue() } }, form, submitButton);
    const form = createForm(requestWhatIf, createField(this.#getMessage("finding"), select), valueContainer, submitButton);
    return findingsByName.size > 0 && createElement("details.what-if", {}, createElement("summary", {}, this.#getMessage("what_if")), form);
  }

  #createQuestionSection() {
    const { questions, screening, stop } = this.#response;
    const { skipped } = this.#case;
    const isOpen = (findingId) => !skipped.includes(findingId);
    const question = questions.find(({ finding }) => isOpen(finding));
    const group = screening
      .map((item) => ({ ...item, findings: item.findings.filter(isOpen) }))
      .find(({ findings, red_flag: isRedFlag }) => findings.length > 1 && isRedFlag === question?.red_flag && (isRedFlag || findings.includes(question.finding)));
    const section = createElement("div.question", {}, createElement("h2", {}, this.#getMessage("next_question")));
    if (stop || questions.length === 0) section.append(createElement("p", {}, this.#getMessage("no_further_question")));
    else if (!question) section.append(createElement("p", {}, this.#getMessage("only_skipped_questions")), createButton(this.#getMessage("ask_again"), () => this.#setSkipped([])));
    else section.append(group ? this.#createScreeningQuestion(group) : this.#createSingleQuestion(question));
    return section;
  }

  #getFinding(findingId) {
    return this.#descriptions.get("").findings.find(({ id }) => id === findingId);
  }

  #createQuestionBox({ text, red_flag: isRedFlag }, helpText, findingIds, ...controls) {
    const skipButton = createButton(this.#getMessage("not_known"), () => this.#setSkipped([...this.#case.skipped, ...findingIds]));
    return createElement(
      "div.box",
      { role: "group", ariaLabel: text },
      isRedFlag && createElement("small", {}, this.#getMessage("red_flag")),
      createElement("p", {}, createElement("strong", {}, text), helpText && createElement("small", {}, helpText)),
      createElement("div.buttons", {}, controls, skipButton),
    );
  }

  #createSingleQuestion(question) {
    const finding = this.#getFinding(question.finding);
    let controls = finding.states.map((state) => createButton(capitalizeText(finding.labels[state] ?? state), () => this.#answerQuestion({ [finding.id]: state })));
    if (finding.numeric) {
      const { element, getValue } = this.#createValueControl(finding, false);
      controls = createForm(() => this.#answerQuestion({ [finding.id]: getValue() }), element, createElement("button.primary", {}, this.#getMessage("submit")));
      controls.style.flexBasis = "100%";
    }
    return this.#createQuestionBox(question, question.reason, [finding.id], controls);
  }

  #createScreeningQuestion(group) {
    const noneAnswer = Object.fromEntries(Object.entries(group.none_answer).filter(([findingId]) => group.findings.includes(findingId)));
    const findingButtons = group.findings.map((findingId) => {
      const finding = this.#getFinding(findingId);
      const abnormalStates = finding.numeric ? [] : finding.states.filter((state) => state !== noneAnswer[findingId]);
      return createButton(capitalizeText(finding.name), () => {
        if (abnormalStates.length === 1) return this.#answerQuestion({ [findingId]: abnormalStates[0] });
        const singleQuestion = this.#createSingleQuestion({ finding: findingId, text: capitalizeText(finding.name), red_flag: group.red_flag });
        box.replaceWith(singleQuestion);
        singleQuestion.querySelector("input, button").focus();
      });
    });
    const noneButton = Object.keys(noneAnswer).length > 0 && createButton(this.#getMessage("none_of_them"), () => this.#answerQuestion(noneAnswer), { className: "primary" });
    const box = this.#createQuestionBox(group, this.#getMessage("screening_help"), group.findings, findingButtons, noneButton);
    return box;
  }
}

if (!customElements.get("argxai-panel")) customElements.define("argxai-panel", ArgxaiPanel);
