"""All the settings are in setup.cfg, but for one that no environment marker can express."""

import sysconfig
from configparser import ConfigParser

from setuptools import setup

settings = ConfigParser()
settings.read("setup.cfg")
requirements = settings["options"]["install_requires"].strip().splitlines()

# pygraphviz has no wheel for musl, as in Alpine Linux, and building it would need a compiler.
if "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or ""):
    requirements = [line for line in requirements if not line.startswith("pygraphviz")]

setup(install_requires=requirements)
