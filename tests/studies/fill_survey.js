// Lints each SurveyJS definition on standard input, and completes it page by page with the second option of every question.
import { readFileSync } from "node:fs";
import { Model } from "survey-core";
import "survey-core/survey.i18n";
import { lintSurvey } from "survey-core/linter";

function fillSurvey(definition) {
  const survey = new Model(definition);
  const errors = [...lintSurvey(definition).findings, ...(survey.jsonErrors ?? [])].map((error) => error.message);
  let pageCount = 0;
  let canGoBack = false;
  do {
    pageCount += 1;
    canGoBack ||= survey.isShowPrevButton;
    for (const question of survey.currentPage.questions) {
      const questionType = question.getType();
      if (questionType === "radiogroup") question.value = question.choices[1].value;
      if (questionType === "text") question.value = 41;
      if (questionType === "comment") question.value = "Typical.";
      if (questionType === "matrix") question.visibleRows.forEach((row) => row.cellClick(question.columns[1]));
    }
  } while (survey.nextPage());
  survey.tryComplete();
  return { errors, pageCount, canGoBack, state: survey.state, data: survey.data };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(fillSurvey)));
