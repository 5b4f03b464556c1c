// The host page's part: it gives the panel a case, and keeps what the dialogue adds to it.

const SERVICE_URL = "http://127.0.0.1:8000";
const casesByPatient = new Map([
  ["A faint while standing", { findings: { age: 24, upright_only: "yes", sweating: "yes", situational_trigger: "yes" } }],
  ["A collapse with a headache", { findings: { age: 52, severe_headache: "yes", sweating: "yes" } }],
  ["A collapse at 68", { findings: { age: 68 } }],
]);

const panel = document.querySelector("argxai-panel");
const [patientSelect, languageSelect, ecgInput] = document.querySelectorAll("select, input");
const storedText = document.querySelector("pre");

function showPatient() {
  storedText.textContent = ecgInput.value = "";
  panel.case = casesByPatient.get(patientSelect.value);
}

patientSelect.append(...casesByPatient.keys().map((name) => new Option(name)));
patientSelect.addEventListener("change", showPatient);
languageSelect.addEventListener("change", () => panel.setAttribute("lang", languageSelect.value));
ecgInput.addEventListener("change", () => (panel.case = { ...panel.case, files: { ecg: ecgInput.files } }));
panel.addEventListener("argxai-change", ({ detail }) => {
  casesByPatient.set(patientSelect.value, detail.case);
  storedText.textContent = JSON.stringify({ request: detail.explanation.request, verdict: detail.explanation.verdict }, null, 2);
});
showPatient();

await import(`${SERVICE_URL}/argxai-panel.js`);
