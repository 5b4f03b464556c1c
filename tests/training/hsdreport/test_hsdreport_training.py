from collections import namedtuple

import numpy as np
import pytest
import soundfile
import torch
import transformers

import argxai
from argxai.families.hsdreport.model import RHYTHM_FILE_NAME, HSDreport
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.schema.errors import CaseError, OptionError
from argxai.training.heart_sounds.simulator import simulate_heart_sound
from argxai.training.hsdreport import rhythm
from argxai.training.hsdreport.corpus import read_public_corpus, read_user_corpus
from argxai.training.hsdreport.evaluation import assign_patient_folds, compute_label_metrics
from argxai.training.hsdreport.export import export_network
from argxai.training.hsdreport.features import AudioFeatureStore, HSDreportTrainingConfig, TextFeatureStore
from argxai.training.hsdreport.language_model import LanguageModelVerifier
from argxai.training.hsdreport.lexicon import read_lexicon
from argxai.training.hsdreport.pipeline import BUILTIN_LEXICON_PATHS, train_hsdreport_pack
from argxai.training.hsdreport.trainer import AblationConfig, HSDreportTrainer
from support.cli import invoke_command

LEXICON = read_lexicon(*BUILTIN_LEXICON_PATHS)
PATIENT_COUNT = 40
StubClip = namedtuple("StubClip", ["subject", "candidate_classes"], defaults=[None])


@pytest.fixture(scope="module", autouse=True)
def single_torch_thread():
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(thread_count)


@pytest.fixture(scope="module")
def models_directory(tmp_path_factory):
    """Return a directory with small, randomly initialized encoders and a language model."""
    directory = tmp_path_factory.mktemp("models")
    torch.manual_seed(0)
    resnet_config = transformers.ResNetConfig(
        embedding_size=16, hidden_sizes=[16, 32], depths=[1, 1], layer_type="basic"
    )
    transformers.ResNetModel(resnet_config).save_pretrained(directory / "audio")
    words = sorted({word for entry in LEXICON.values() for word in entry.definition.lower().split()} | {"yes", "no"})
    vocabulary = {
        word: token_id for token_id, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    size_options = {"vocab_size": len(vocabulary), "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(**size_options, intermediate_size=32)).save_pretrained(
        directory / "text"
    )
    transformers.GPT2LMHeadModel(transformers.GPT2Config(**size_options)).save_pretrained(directory / "judge")
    for model_name in ("text", "judge"):
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(directory / model_name)
    return directory


def write_recordings(directory, patient_id, kind, seed):
    directory.mkdir(exist_ok=True)
    for site_index, site in enumerate(("AV", "Mit")):
        soundfile.write(
            directory / f"{patient_id}_{site}.wav",
            simulate_heart_sound(kind, 2 * seed + site_index, 3).samples,
            SAMPLE_RATE,
        )


@pytest.fixture(scope="module")
def corpus_directory(tmp_path_factory):
    """Return a corpus where odd-numbered patients have simulated aortic stenosis; PFO is uncorrelated."""
    directory = tmp_path_factory.mktemp("data")
    rows = ["patient,report"]
    for index in range(PATIENT_COUNT):
        write_recordings(directory, f"p{index}", "AS" if index % 2 else "N", index)
        rows.append(
            f"p{index},{'Severe' if index % 2 else 'No'} aortic stenosis. {'Small' if index % 4 < 2 else 'No'} PFO."
        )
    (directory / "reports.csv").write_text("\n".join(rows))
    return directory


def test_pack_trained_on_reports_decides_only_learnable_labels(corpus_directory, models_directory, tmp_path):
    encoder_arguments = [
        "--audio-encoder",
        str(models_directory / "audio"),
        "--text-encoder",
        str(models_directory / "text"),
    ]
    arguments = [
        "hsdreport",
        str(corpus_directory),
        "--out",
        str(tmp_path / "own"),
        *encoder_arguments,
        "--views",
        "3",
        "--epochs",
        "25",
    ]
    invoke_command("train", *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["own"]
    pack = argxai.load_pack(tmp_path / "own")
    assert str(models_directory) not in (tmp_path / "own/pack.yaml").read_text()
    assert {label: metrics["beats_chance"] for label, metrics in pack.spec.card.metrics["labels"].items()} == {
        "PFO": False,
        "AS": True,
    }
    for kind, status in (("AS", "accepted"), ("N", "rejected")):
        write_recordings(tmp_path / kind, "new", kind, 100)
        verdicts = {verdict.label: verdict.status for verdict in pack.explain(tmp_path / kind, lang="de").verdicts}
        assert verdicts == {"AS": status, "PFO": "undecided"}


@pytest.mark.parametrize("fine_tune", [False, True])
def test_exported_onnx_matches_torch_network(corpus_directory, models_directory, tmp_path, fine_tune):
    corpus = read_user_corpus(corpus_directory, LEXICON, read_lexicon())
    config = HSDreportTrainingConfig(
        str(models_directory / "audio"), 2, str(models_directory / "text"), fine_tune, views=1, epochs=2
    )
    trainer = HSDreportTrainer(
        corpus, AudioFeatureStore(corpus, config, tmp_path), TextFeatureStore(corpus, LEXICON, config), config, LEXICON
    )
    network = trainer.fit_network(np.arange(PATIENT_COUNT), AblationConfig())
    assert network.log_weight != 0
    if fine_tune:
        assert not torch.equal(
            next(network.tokens.encoder.named_parameters())[1],
            next(trainer.audio_features.encoder.named_parameters())[1],
        )
        assert not torch.allclose(network.texts(torch.tensor([0])), trainer.text_features.embeddings[:1])
    logits = trainer.score_patients(network, np.arange(PATIENT_COUNT), AblationConfig())[0][0]
    with torch.no_grad():
        network.tokens.project.bias[0] = 100  # force the heart sound output, which 2 epochs do not train
    files = export_network(trainer, network, np.full(logits.shape, 2.0), np.ones(logits.shape))
    for file_name, content in (
        files | {RHYTHM_FILE_NAME: trainer.get_rhythm_encoder(np.arange(PATIENT_COUNT))}
    ).items():
        (tmp_path / file_name).write_bytes(content)
    write_recordings(tmp_path / "case", "p0", "N", 0)
    case = argxai.load_pack("auscultation").read(tmp_path / "case")
    np.testing.assert_allclose(
        HSDreport(tmp_path, corpus.labels).analyze_case(case).log_odds, 2 * logits + 1, atol=1e-3
    )


def test_training_on_public_datasets_trains_new_rhythm_encoder(data_dir, models_directory, tmp_path):
    """Train for one epoch on a subset of CirCor."""
    (circor_directory := tmp_path / "circor").mkdir()
    (tmp_path / "bmdhs").symlink_to(data_dir / "bmdhs")
    for name in ("training_data", "training_data.csv"):
        (circor_directory / name).symlink_to(data_dir / "circor" / name)
    rows = (data_dir / "circor/recordings.csv").read_text().splitlines()
    (circor_directory / "recordings.csv").write_text("\n".join(rows[:220]))
    config = HSDreportTrainingConfig(
        str(models_directory / "audio"), 2, str(models_directory / "text"), views=1, epochs=1
    )
    spec = train_hsdreport_pack(tmp_path, tmp_path / "pack", tmp_path / "checkpoints", config)
    assert {"murmur", "AS", "AR", "MR", "MS"} <= set(spec.hypothesis_ids)
    assert spec.card.metrics["across_sets"]["accepted_if_taken_for_adults"]["healthy_adults"]["of"] == 14
    assert (tmp_path / "pack" / RHYTHM_FILE_NAME).read_bytes() != rhythm.read_builtin_rhythm_encoder(frozenset())
    write_recordings(tmp_path / "case", "new", "AS", 100)
    assert len(argxai.load_pack(tmp_path / "pack").explain(tmp_path / "case").verdicts) == len(spec.hypothesis_ids)


def test_label_table_distinguishes_unknown_from_absent(tmp_path):
    for patient_id in ("1", "11", "3"):
        write_recordings(
            tmp_path / patient_id if patient_id == "3" else tmp_path, "x" if patient_id == "3" else patient_id, "N", 0
        )
    table_path = tmp_path / "labels.csv"
    table_path.write_text("ID,age,Murmur,Aortic stenosis\n1,7,yes,\n11,8,0,1.0\n3,9,NA,0\n4,9,1,1\n")
    corpus = read_user_corpus(tmp_path, LEXICON, {}, 1)
    assert {patient.id: patient.labels for patient in corpus.patients} == {
        "1": {"murmur": True},
        "11": {"murmur": False, "AS": True},
        "3": {"AS": False},
    }
    assert [[recording.site for recording in patient.recordings] for patient in corpus.patients] == [["AV", "MV"]] * 3
    assert "'4'" in corpus.notes[0]
    for text, expected_message in (
        ("id,AS\n1,maybe", "'maybe'"),
        ("id,gallop\n1,1", "not a label"),
        ("id,AS\n1,1\n1,0", "duplicate"),
    ):
        table_path.write_text(text)
        with pytest.raises(CaseError, match=expected_message):
            read_user_corpus(tmp_path, LEXICON, {}, 1)


def test_folds_are_grouped_and_descriptor_auroc_is_conditional_on_murmur(data_dir):
    trainer = HSDreportTrainer(read_public_corpus(data_dir), None, None, HSDreportTrainingConfig(), LEXICON)
    group_folds = {
        (patient.group, fold)
        for patient, fold in zip(trainer.corpus.patients, assign_patient_folds(trainer), strict=True)
    }
    assert len(group_folds) == len({group for group, _ in group_folds}) < len(trainer.corpus.patients)
    murmur_only_scores = np.nan_to_num(trainer.true_labels[:, :1]).repeat(len(trainer.corpus.labels), axis=1)
    label_metrics = compute_label_metrics(trainer, murmur_only_scores)
    assert [label for label, metrics in label_metrics.items() if metrics["beats_chance"]] == ["murmur"]
    assert label_metrics["harsh"]["auroc"] == [0.5, 0.5, 0.5]


def test_rhythm_encoder_training_excludes_held_out_subjects(data_dir, tmp_path, monkeypatch):
    training_clip_sets = []

    def capture_clips(rng, pools, *_):
        training_clip_sets.append({clip for pool in pools[1:3] for clip in pool.clips})
        raise InterruptedError

    # Replace each recording's clips by a stub with its subject id.
    monkeypatch.setattr(rhythm, "build_circor_clips", lambda recording, rng: ([StubClip(recording.subject)],) * 2)
    monkeypatch.setattr(rhythm, "sample_batches", capture_clips)
    encoder_factory = rhythm.create_rhythm_encoder_factory(data_dir / "circor", 1, 0, tmp_path)
    trainer = HSDreportTrainer(
        read_public_corpus(data_dir), None, None, HSDreportTrainingConfig(), LEXICON, encoder_factory
    )
    folds = assign_patient_folds(trainer)
    with pytest.raises(InterruptedError):
        trainer.get_rhythm_encoder(np.flatnonzero(folds != 0))
    for patient, fold in zip(trainer.corpus.patients, folds, strict=True):
        assert (StubClip(patient.group) in training_clip_sets[0]) == (fold != 0 and patient.source == "circor")


def test_verifier_returns_normalized_yes_probability(models_directory):
    tokenizer = transformers.AutoTokenizer.from_pretrained(models_directory / "judge")
    prompt = "Report: a hole\nAccording to this report, does the patient have shunt? Answer yes or no."
    model = transformers.GPT2LMHeadModel.from_pretrained(models_directory / "judge")
    probabilities = model(torch.tensor([tokenizer.encode(prompt)]))["logits"][0, -1].softmax(0).tolist()
    yes_probability, no_probability = (probabilities[token] for token in tokenizer.convert_tokens_to_ids(["yes", "no"]))
    assert LanguageModelVerifier(str(models_directory / "judge"))(["a hole"], "shunt") == pytest.approx(
        [yes_probability / (yes_probability + no_probability)]
    )
    with pytest.raises(OptionError, match="cannot be loaded"):
        LanguageModelVerifier(str(models_directory))
