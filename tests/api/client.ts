// A front end's use of the client that is generated from the OpenAPI document. It needs no cast or type guard.
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

declare const process: { argv: string[] };

const client = createClient<paths>({ baseUrl: process.argv[2] });
const params = { path: { pack: "tloc" } };
const findings = { sweating: "present", upright_only: true, age: 24, pallor: [{ source: "witness", value: "yes" }] };

const explained = await client.POST("/v1/packs/{pack}/explain", { params, body: { findings, include: ["svg"] } });
if (!explained.data) throw new Error(explained.error.detail);
const { verdict, evidence, renderings, text } = explained.data;
const weights: number[] = evidence.flatMap((item) => (item.kind === "attribution" ? [item.weight] : []));

const report = await client.POST("/v1/packs/{pack}/report", { params, body: { findings, format: "markdown" }, parseAs: "text" });

const challenges = [{ finding: "sweating" }];
const challenged = await client.POST("/v1/packs/{pack}/challenge", { params, body: { findings, challenges } });
// @ts-expect-error The audience is an enum.
const rejected = await client.POST("/v1/packs/{pack}/why", { params, body: { findings, audience: "lawyer" } });

const questionnaire = await client.GET("/v1/packs/{pack}/fhir/questionnaire", { params });
const linkIds: string[] | undefined = questionnaire.data?.item?.flatMap((group) => group.item ?? []).map((item) => item.linkId);
const assessment = await client.POST("/v1/packs/{pack}/fhir/risk-assessment", {
  params,
  body: { resourceType: "QuestionnaireResponse", status: "completed", item: [{ linkId: "sweating", answer: [{ valueBoolean: true }] }] },
});
const probability: number | undefined = assessment.data?.prediction?.[0].probabilityDecimal;

type BatchLine = paths["/v1/packs/{pack}/batch"]["post"]["responses"][200]["content"]["application/x-ndjson"];
const cases = [{ findings }, { findings: { unknown_finding: 1 } }];
const batch = await client.POST("/v1/packs/{pack}/batch", { params, body: { cases }, parseAs: "text" });
const lines: BatchLine[] = (batch.data ?? "").trim().split("\n").map((line) => JSON.parse(line));
const outcomes: (string | number)[] = lines.map((line) => ("error" in line ? line.row : line.verdict.status));

// A whole dialogue, pinned to the pack version of its first answer.
const bundle = { resourceType: "Bundle", type: "collection", timestamp: "2026-01-01T10:00:00Z", entry: [] };
const dialogueCase = { findings, bundle, pack_version: explained.data.pack.version };
const why = await client.POST("/v1/packs/{pack}/why", { params, body: { ...dialogueCase, hypothesis: "epilepsy" } });
if (!why.data) throw new Error(why.error.detail);
const objections = [{ finding: "sweating", author: "Dr A" }, { diagnosis: "epilepsy", text: "I saw the video.", author: "Dr B" }];
const contested = await client.POST("/v1/packs/{pack}/challenge", { params, body: { ...dialogueCase, challenges: objections } });
if (!contested.data) throw new Error(contested.error.detail);
const next = await client.POST("/v1/packs/{pack}/next", { params, body: dialogueCase });
const group = next.data?.screening?.[0];
if (!group) throw new Error("The response to next has no screening question.");
const answered = await client.POST("/v1/packs/{pack}/explain", {
  params,
  body: { ...dialogueCase, findings: { ...findings, ...group.none_answer, severe_headache: true }, include: ["fragment", "compact-map"] },
});
const outdated = await client.POST("/v1/packs/{pack}/explain", { params, body: { ...dialogueCase, pack_version: "0123" } });
const { graph, request, software, record, linked } = contested.data.explanation;
const dialogue = {
  why: why.data.text satisfies string,
  status: contested.data.explanation.verdict.status satisfies "accepted" | "rejected" | "undecided",
  authors: graph.arguments.flatMap(({ author }) => author ?? []) satisfies string[],
  diagnosis: request?.challenges?.[1].diagnosis satisfies string | null | undefined,
  version: software?.version satisfies string | undefined,
  resourceCount: record?.resource_count satisfies number | undefined,
  linkedTexts: Object.values(linked ?? {}).map((explanation) => explanation.text) satisfies string[],
  subtypes: explained.data.prediction.hypotheses[0].subtypes?.map(({ id }) => id) satisfies string[] | undefined,
  subtype: verdict.subtype satisfies string | null | undefined,
  isEmergency: answered.data?.alerts[0].severity === "emergency",
  setAside: answered.data?.set_aside satisfies string[] | undefined,
  fragment: answered.data?.renderings?.fragment satisfies string | undefined,
  conflict: [outdated.response.status, outdated.error?.field],
};

const [map, withdrawn, field] = [renderings?.svg, challenged.data?.withdrawn, rejected.error?.field];
const result = { text, weights, map, withdrawn, field, linkIds, probability, outcomes, dialogue };
console.log(JSON.stringify({ hypothesis: verdict.hypothesis, markdown: report.data, ...result }));
