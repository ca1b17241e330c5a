"""Files from the Hugging Face hub. Once a file is in the cache, the network is left alone."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from shapeseek.errors import ModelUnavailableError

ENCODER = "timm/ViT-B-16-SigLIP2"


def hub_file(repository: str, name: str) -> Path:
    try:
        cached = try_to_load_from_cache(repository, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        raise ModelUnavailableError(
            f"Could not download {name} from {repository} on huggingface.co ({type(error).__name__}). "
            "Check the name, the connection and the free disk space, then run the command again."
        ) from error


def encoder_file(name: str) -> Path:
    return hub_file(ENCODER, name)
