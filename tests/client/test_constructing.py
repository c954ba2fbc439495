"""A client is made by `connect`."""

import pytest

from soma_client import Client


def test_an_address_given_to_the_class_points_to_connect():
    with pytest.raises(TypeError, match=r"soma_client\.connect"):
        Client("127.0.0.1:8766")
