"""The check that conftest.py applies to every test's shaders sees them, and can fail."""

import pytest

import strict_glsl
from harness import render, write


def test_shaders_are_captured(tmp_path, strict_shaders):
    write(tmp_path, {"a.frag": "void main() { gl_FragColor = vec4(0.125); }"})
    render("a.frag", "--size", "8x8", cwd=tmp_path)
    if not any(strict_shaders.iterdir()):
        pytest.skip("only Mesa captures shaders")
    assert any(stage == "fragment" and "0.125" in text for stage, text in strict_glsl.captured_stages(strict_shaders))


def test_a_shader_outside_the_specification_is_refused(tmp_path):
    write(tmp_path, {"1.shader_test": "[fragment shader]\n#version 330 core\nvoid main() { float filter; }\n"})
    assert "filter" in strict_glsl.complaints(tmp_path)
