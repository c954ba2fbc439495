"""pyproject.toml has all else. It cannot both discover packages and add one from elsewhere."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["soma*"]), "soma.v1"])
