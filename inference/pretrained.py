"""Finding a maker's pretrained weights: in the operator's folder, in the local cache, or on the hub."""

import os
from pathlib import Path

from inference.errors import InputError

FOLDER_VARIABLE = "SOWSIGHT_WEIGHTS"


def find_weights(repository: str, file_name: str) -> Path:
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder) / repository / file_name
        if not path.is_file():
            raise InputError(
                f"{FOLDER_VARIABLE} is set, but {path} does not exist; "
                f"copy {file_name} there from the Hugging Face model {repository}."
            )
        return path

    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(repository, file_name)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(huggingface_hub.hf_hub_download(repository, file_name))
    except Exception as error:  # the hub client lets through the errors of several libraries
        raise InputError(
            f"The pretrained weights {repository} could not be downloaded ({type(error).__name__}); "
            f"fetch {file_name} from Hugging Face on another machine, "
            f"save it as FOLDER/{repository}/{file_name} and set {FOLDER_VARIABLE}=FOLDER."
        ) from error
