"""Writers of ECG files in each supported format. Every header carries a planted name and id."""

import base64
import io
import struct
import zlib
from datetime import date

import edfio
import numpy as np
from pydicom import Dataset, dcmwrite
from pydicom.dataset import FileMetaDataset
from pydicom.uid import ExplicitVRBigEndian, ExplicitVRLittleEndian, TwelveLeadECGWaveformStorage

from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.reader import read_recordings
from argxai.schema.case import SignalHints, Upload
from argxai.schema.spec import PackSpec
from argxai.training.series.simulator import simulate_ecg

PATIENT_NAME, PATIENT_ID = "Zwackelmann", "90817263"
RATE = 250
EIGHT_LEADS = ("I", "II", *STANDARD_LEADS[6:])
SPEC = PackSpec.model_validate(
    {
        "id": "t",
        "mode": "multilabel",
        "model": {"kind": "series", "leads": STANDARD_LEADS, "rate": 100},
        "hypotheses": [{"id": "A"}],
    }
)


def _simulate_digital_samples():
    """Return each lead in steps of 5 µV. Leads I and II are even, so the other limb leads are exact."""
    samples = dict(zip(STANDARD_LEADS, 2 * (simulate_ecg(rate=RATE) * 100).round().astype(int), strict=True))
    first, second = samples["I"], samples["II"]
    return samples | {
        "III": second - first,
        "aVR": -(first + second) // 2,
        "aVL": first - second // 2,
        "aVF": second - first // 2,
    }


DIGITAL = _simulate_digital_samples()
MILLIVOLTS = np.array(list(DIGITAL.values())) * 0.005


def create_uploads(files):
    return [
        Upload(name, io.BytesIO(content.encode() if isinstance(content, str) else content))
        for name, content in files.items()
    ]


def read_recording(files, **hints):
    return read_recordings(create_uploads(files), SignalHints(**hints), SPEC)[0]


def encode_muse(demographics="", samples=DIGITAL):
    def format_waveform(waveform_type, sample_slice):
        data_by_lead = {lead: samples[lead][sample_slice].astype("<i2").tobytes() for lead in EIGHT_LEADS}
        leads = "".join(
            f"<LeadData><LeadSampleCountTotal>{len(data) // 2}</LeadSampleCountTotal><LeadID>{lead}</LeadID>"
            "<LeadAmplitudeUnitsPerBit>5.00</LeadAmplitudeUnitsPerBit><LeadOff>FALSE</LeadOff>"
            "<LeadAmplitudeUnits>MICROVOLTS</LeadAmplitudeUnits><LeadSampleSize>2</LeadSampleSize>"
            f"<LeadDataCRC32>{zlib.crc32(data)}</LeadDataCRC32>"
            f"<WaveFormData>\n{base64.encodebytes(data).decode()}</WaveFormData></LeadData>"
            for lead, data in data_by_lead.items()
        )
        return (
            f"<Waveform><WaveformType>{waveform_type}</WaveformType><SampleBase>{RATE // 10}</SampleBase>"
            f"<SampleExponent>1</SampleExponent>{leads}</Waveform>"
        )

    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE RestingECG SYSTEM "restecg.dtd">\n<RestingECG>'
        f"<PatientDemographics><PatientID>{PATIENT_ID}</PatientID><PatientLastName>{PATIENT_NAME}</PatientLastName>"
        f"<PatientFirstName>Jürgen</PatientFirstName>{demographics}</PatientDemographics>"
        "<TestDemographics><AcquisitionDate>03-15-2020</AcquisitionDate></TestDemographics>"
        f"{format_waveform('Median', slice(300))}{format_waveform('Rhythm', slice(None))}</RestingECG>"
    )


def _compress_lzw(data):
    codes_by_string, codes, string = {bytes([byte]): byte for byte in range(256)}, [], b""
    for character in (bytes([byte]) for byte in data):
        if string + character not in codes_by_string:
            codes.append(codes_by_string[string])
            if len(codes_by_string) < 1023:
                codes_by_string[string + character] = len(codes_by_string)
            string = b""
        string += character
    bits = "".join(f"{code:010b}" for code in (*codes, codes_by_string[string], 1023))
    return np.packbits([int(bit) for bit in bits]).tobytes()


def _compress_xli(rows):
    first, second, third, avr, avl, avf, *chest_rows = rows
    residuals = [
        second - first - third,
        -avr - (first + second) // 2,
        (first - third) // 2 - avl,
        (second + third) // 2 - avf,
    ]
    chunks = []
    for row in (first, second, *residuals, *chest_rows):
        errors = -np.diff(row, 2)
        values = np.concatenate([row[:2], errors[1:] + 64, [64]]).astype(">i2")
        chunk = _compress_lzw(values.view(np.uint8).reshape(-1, 2).T.tobytes())
        chunks.append(struct.pack("<ihh", len(chunk), 1, errors[0]) + chunk)
    return b"".join(chunks)


def encode_philips(version="1.04", encoding="XLI", age=""):
    """Return a document whose strip ends, like a cart's, in a 1 mV calibration pulse between zeros."""
    pulse = np.repeat([0, 200, 0], [25, 50, 25])
    rows = np.array([np.concatenate([row, pulse]) for row in DIGITAL.values()])
    data = _compress_xli(rows) if encoding == "XLI" else rows.astype("<i2").tobytes()
    text = " ".join(map(str, rows.ravel())) if encoding == "Plain" else base64.encodebytes(data).decode()
    if version == "1.03":
        resolution_tag, attributes = "signalresolution", f'compressflag="{encoding == "XLI"}" compressmethod="XLI"'
    else:
        resolution_tag, attributes = "resolution", f'numberofleads="12" leadlabels="{" ".join(STANDARD_LEADS)}"'
        attributes += ' compression="XLI"' * (encoding == "XLI")
    return (
        '<restingecgdata xmlns="http://www3.medical.philips.com"><documentinfo><documenttype>PhilipsECG</documenttype>'
        f'<documentversion>{version}</documentversion></documentinfo><dataacquisition date="2020-03-15">'
        f"<signalcharacteristics><samplingrate>{RATE}</samplingrate><{resolution_tag}>5</{resolution_tag}>"
        "<acquisitiontype>STD-12</acquisitiontype><numberchannelsallocated>12</numberchannelsallocated>"
        f"</signalcharacteristics></dataacquisition><patient><generalpatientdata><patientid>{PATIENT_ID}</patientid>"
        f'<name><lastname>{PATIENT_NAME}</lastname></name><age defaultage="50">{age}</age></generalpatientdata>'
        f'</patient><waveforms><parsedwaveforms dataencoding="{"Plain" if encoding == "Plain" else "Base64"}" '
        f'{attributes} durationperchannel="{rows.shape[1] * 1000 // RATE}">{text}</parsedwaveforms></waveforms>'
        "</restingecgdata>"
    )


def encode_aecg(lead_sets=(STANDARD_LEADS,), birth_date="", observation=""):
    def format_sequence_set(leads, sample_slice=slice(None)):
        sequences = "".join(
            f'<component><sequence><code code="MDC_ECG_LEAD_{lead.upper()}"/><value><origin value="-0.5" unit="mV"/>'
            f'<scale value="5" unit="uV"/><digits> {" ".join(map(str, DIGITAL[lead][sample_slice] + 100))}\n</digits>'
            "</value></sequence></component>"
            for lead in leads
        )
        return (
            '<component><sequenceSet><component><sequence><code code="TIME_RELATIVE"/><value><head value="0" unit="s"/>'
            f'<increment value="{1000 / RATE}" unit="ms"/></value></sequence></component>{sequences}</sequenceSet>'
            "</component>"
        )

    return (
        '<AnnotatedECG xmlns="urn:hl7-org:v3"><effectiveTime><center value="20200315091000"/></effectiveTime>'
        f'<componentOf><trialSubject><id extension="{PATIENT_ID}"/><subjectDemographicPerson>'
        f'<name>{PATIENT_NAME}</name><birthTime value="{birth_date}"/></subjectDemographicPerson></trialSubject>'
        f"</componentOf><controlVariable><relatedObservation>{observation}</relatedObservation></controlVariable>"
        '<component><series><code code="RHYTHM"/><derivation><derivedSeries><code code="REPRESENTATIVE_BEAT"/>'
        f"{format_sequence_set(STANDARD_LEADS, slice(300))}</derivedSeries></derivation>"
        f"{''.join(map(format_sequence_set, lead_sets))}</series></component></AnnotatedECG>"
    )


def _create_dataset(**values):
    dataset = Dataset()
    dataset.update(values)
    return dataset


def encode_dicom(leads=STANDARD_LEADS, syntax=ExplicitVRLittleEndian, code_prefix="5.6.3-9-", edit=None, **values):
    lead_numbers = dict(zip(STANDARD_LEADS, (1, 2, 61, 62, 63, 64, 3, 4, 5, 6, 7, 8), strict=True))

    def create_group(label, originality, sample_slice):
        samples = np.array([DIGITAL[lead][sample_slice] + 1000 for lead in leads]).T
        definitions = [
            _create_dataset(
                ChannelSourceSequence=[_create_dataset(CodeValue=f"{code_prefix}{lead_numbers[lead]}")],
                ChannelSensitivity="0.0025",
                ChannelSensitivityCorrectionFactor="2",
                ChannelSensitivityUnitsSequence=[_create_dataset(CodeValue="mV")],
                ChannelBaseline="-5",
            )
            for lead in leads
        ]
        group = _create_dataset(
            MultiplexGroupLabel=label,
            WaveformOriginality=originality,
            NumberOfWaveformChannels=len(leads),
            NumberOfWaveformSamples=len(samples),
            SamplingFrequency=str(RATE),
            ChannelDefinitionSequence=definitions,
            WaveformBitsAllocated=16,
            WaveformSampleInterpretation="US",
        )
        group.add_new("WaveformData", "OW", samples.astype(">u2" if syntax == ExplicitVRBigEndian else "<u2").tobytes())
        return group

    dataset = _create_dataset(
        SOPClassUID=TwelveLeadECGWaveformStorage,
        SOPInstanceUID="1.2.3",
        StudyDate="20200315",
        PatientName=PATIENT_NAME,
        PatientID=PATIENT_ID,
        WaveformSequence=[create_group("", "DERIVED", slice(300)), create_group("RHYTHM", "ORIGINAL", slice(None))],
        **values,
    )
    if edit:
        edit(dataset)
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    dcmwrite(stream := io.BytesIO(), dataset, enforce_file_format=True)
    return stream.getvalue()


def encode_edf(leads=STANDARD_LEADS, is_bdf=False, birth_date=None, recording_date=date(2020, 3, 15)):
    """Return an EDF+ or BDF+ file that also has a slower respiration channel and an annotation."""
    document_type, signal_type = (edfio.Bdf, edfio.BdfSignal) if is_bdf else (edfio.Edf, edfio.EdfSignal)
    ranges = {"physical_range": (-5000, 15000), "digital_range": (-2000, 2000)}
    signals = [
        signal_type(np.sin(np.arange(100.0)), 10, label="Resp"),
        *(
            signal_type(DIGITAL[lead] * 5.0, RATE, label=f"ECG {lead}", physical_dimension="uV", **ranges)
            for lead in leads
        ),
    ]
    document = document_type(
        signals,
        patient=edfio.Patient(code=PATIENT_ID, name=PATIENT_NAME, birthdate=birth_date),
        recording=edfio.Recording(startdate=recording_date),
        annotations=[edfio.EdfAnnotation(1, None, PATIENT_NAME)],
    )
    return document.to_bytes()


def encode_wfdb(comments="", record_line=None, samples=None, leads=STANDARD_LEADS, samples_per_frame=1):
    """Return the header and the signal file, both named after the patient."""
    samples = np.array([DIGITAL[lead] for lead in leads]) if samples is None else samples
    record_line = record_line or f"{PATIENT_NAME} {len(leads)} {RATE} {samples.shape[1]}"
    signal_lines = [
        f"{PATIENT_NAME}.dat 16x{samples_per_frame} 200/mV 16 0 {row[0]} {row.sum() % 65536} 0 {lead}"
        for lead, row in zip(leads, samples, strict=True)
    ]
    frames = samples.reshape(len(leads), -1, samples_per_frame).transpose(1, 0, 2)
    return {
        f"{PATIENT_NAME}.hea": "\n".join(
            [record_line, *signal_lines, f"# Name: {PATIENT_NAME} {PATIENT_ID}", comments]
        ),
        f"{PATIENT_NAME}.dat": frames.astype("<i2").tobytes(),
    }


def encode_table(preamble, columns=MILLIVOLTS, separator=","):
    rows = (
        separator.join(cell if isinstance(cell, str) else f"{cell:.3f}" for cell in row)
        for row in zip(*columns, strict=True)
    )
    return "\n".join([preamble, *rows]) + "\n"
