// Requests to the public API. If the service requires an API key, it is prompted for once and kept in sessionStorage.

import { createElement } from "./dom.js";
import { getMessage } from "./i18n.js";

let pendingPrompt; // shared by concurrent requests

function promptForApiKey() {
  pendingPrompt ??= new Promise((resolve) => {
    const input = createElement("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
    const form = createElement(
      "form",
      { method: "dialog" },
      createElement("label", {}, getMessage("api_key"), input),
      createElement("button.primary", {}, getMessage("continue")),
    );
    const dialog = createElement("dialog", { "aria-label": getMessage("api_key") }, form);
    dialog.onclose = () => {
      sessionStorage.setItem("key", input.validity.valid ? input.value.trim() : "");
      dialog.remove();
      pendingPrompt = undefined;
      resolve();
    };
    document.body.append(dialog);
    dialog.showModal();
  });
  return pendingPrompt;
}

/**
 * Request `v1/${path}` and return the Response. A `body` (FormData, or an object sent as JSON) makes it a POST.
 * @throws {Error} With the fields of the service's problem document, if the status is not 2xx.
 */
export async function sendRequest(path, body, signal) {
  const isJson = body && !(body instanceof FormData);
  const apiKey = sessionStorage.getItem("key");
  const headers = apiKey ? { "X-API-Key": apiKey } : {};
  if (isJson) headers["Content-Type"] = "application/json";
  const options = { method: body ? "POST" : "GET", headers, body: isJson ? JSON.stringify(body) : body, signal };
  const response = await fetch(`v1/${path}`, options).catch(() => {
    throw new Error(getMessage("service_unreachable"));
  });
  if (response.status === 401) {
    await promptForApiKey();
    return sendRequest(path, body, signal);
  }
  if (response.ok) return response;
  const problemDocument = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(problemDocument.detail), problemDocument);
}

/** Call `sendRequest` and return the parsed JSON body. */
export const fetchJson = async (path, body, signal) => (await sendRequest(path, body, signal)).json();
