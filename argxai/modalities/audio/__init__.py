"""Heart sounds from one or more auscultation sites."""

from argxai.protocols import Modality

MODALITY = Modality(
    read_recordings="argxai.modalities.audio.reader:read_recordings",
    media_types={
        ".wav": "audio/wav",
        ".flac": "audio/flac",
        ".mp3": "audio/mpeg",
        ".ogg": "audio/ogg",
        ".oga": "audio/ogg",
        ".opus": "audio/ogg",
        ".aiff": "audio/aiff",
        ".aif": "audio/aiff",
        ".aifc": "audio/aiff",
    },
    list_input_files="argxai.modalities.audio.reader:list_input_files",
    get_example_name="argxai.io.sites:get_patient_name",
    encode_audio="argxai.modalities.audio.playback:to_wav",
)
