"""Verify labels extracted from a report with a local language model, following the paper."""

from collections.abc import Sequence

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from argxai.training.hsdreport.encoders import DEVICE, load_pretrained

_PROMPT_TEMPLATE = "Report: {text}\nAccording to this report, does the patient have {name}? Answer yes or no."


class LanguageModelVerifier:
    """Compares a language model's first-token logits for "yes" and "no", so no generated text is parsed."""

    def __init__(self, model_name: str) -> None:
        """Load the model and its tokenizer.

        Args:
            model_name: A causal or sequence-to-sequence model's name on the Hugging Face hub, or its directory.

        Raises:
            OptionError: If the model cannot be loaded.
        """
        self._is_encoder_decoder = load_pretrained(AutoConfig, model_name).is_encoder_decoder
        auto_class = AutoModelForSeq2SeqLM if self._is_encoder_decoder else AutoModelForCausalLM
        self._model = load_pretrained(auto_class, model_name).to(DEVICE).eval()
        self._tokenizer = load_pretrained(AutoTokenizer, model_name)
        self._answer_token_ids = [
            sorted(
                {
                    self._tokenizer.encode(variant, add_special_tokens=False)[0]
                    for variant in (answer_text, answer_text.title())
                }
            )
            for answer_text in ("yes", "no")
        ]

    def __call__(self, texts: Sequence[str], abnormality_name: str) -> list[float]:
        """Return for each text the probability that it affirms an abnormality.

        Args:
            texts: Reports or sentences.
            abnormality_name: The name to insert into the prompt.
        """
        return [
            self._compute_yes_probability(_PROMPT_TEMPLATE.format(text=text, name=abnormality_name)) for text in texts
        ]

    @torch.no_grad()
    def _compute_yes_probability(self, prompt: str) -> float:
        if self._tokenizer.chat_template:
            messages = [{"role": "user", "content": prompt}]
            prompt = self._tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        tokens = self._tokenizer(prompt, add_special_tokens=not self._tokenizer.chat_template, return_tensors="pt")
        inputs = {"input_ids": tokens["input_ids"].to(DEVICE)}
        if self._is_encoder_decoder:
            inputs["decoder_input_ids"] = torch.tensor([[self._model.config.decoder_start_token_id]], device=DEVICE)
        logits = self._model(**inputs)["logits"][0, -1].float()
        yes_logit, no_logit = (logits[token_ids].logsumexp(0) for token_ids in self._answer_token_ids)
        return float(torch.sigmoid(yes_logit - no_logit))
