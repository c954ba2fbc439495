"""Generated from proto/soma/v1. Do not edit."""
