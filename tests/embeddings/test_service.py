"""Test the embeddings routes and page against a real server and a real browser."""

import re

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from argxai.api.settings import load_settings
from argxai.embeddings.explorer import Embeddings
from argxai.schema.errors import OptionError
from support.browser import open_page
from support.server import run_server


@pytest.fixture(scope="module")
def server(ward_directory, clusters_file):
    with run_server(
        "--show-rows",
        "--only",
        ward_directory / "sepsis",
        "--embeddings",
        ward_directory / "ward.npz",
        "--embeddings",
        clusters_file,
    ) as server:
        yield server


def test_embeddings_are_served_only_with_show_rows(clusters_file):
    with pytest.raises(OptionError, match=r"holds every patient's id.*--show-rows"):
        load_settings(embeddings=[clusters_file])


@pytest.fixture
def page(browser, server):
    with open_page(browser, server.url) as page:
        page.get_by_role("link", name="Embeddings").click()
        expect(page.get_by_role("heading", name="Layer 2, epoch 20")).to_be_visible()
        yield page


def open_clusters(page):
    page.get_by_role("combobox", name="Embeddings").select_option("clusters")
    expect(page.get_by_role("heading", name="Second, epoch 9")).to_be_visible()


def to_page_coordinates(page, x, y):
    box = page.locator(".plot canvas").first.bounding_box()
    scale = 0.92 * min(box["width"], box["height"])
    return box["x"] + box["width"] / 2 + (x - 0.5) * scale, box["y"] + box["height"] / 2 - (y - 0.5) * scale


def draw_lasso(page, min_x, max_x):
    page.mouse.move(*to_page_coordinates(page, min_x, 0))
    page.mouse.down()
    for corner in [(max_x, 0), (max_x, 1), (min_x, 1)]:
        page.mouse.move(*to_page_coordinates(page, *corner), steps=2)
    page.mouse.up()


def test_rest_responses_match_python_api(server, clusters_file):
    request_body = {
        "a": {"categories": ["false_positive"]},
        "b": {"categories": ["true_negative"]},
        "include": ["rules"],
    }
    embeddings = Embeddings(clusters_file)
    response = server.client.post("/v1/embeddings/clusters/compare", json=request_body)
    assert response.text == embeddings.compare(request_body).model_dump_json()
    points_response = server.client.get("/v1/embeddings/clusters/points", params={"view": "first@5"})
    assert points_response.text == embeddings.get_points("first@5").model_dump_json()
    assert [overview["name"] for overview in server.client.get("/v1/embeddings").json()] == ["ward", "clusters"]
    assert server.client.post("/v1/embeddings/clusters/row", json={"id": "p7"}).json()["explanation"] is None
    assert not [
        memory_map.path
        for memory_map in psutil.Process(server.process.pid).memory_maps()
        if "llvmlite" in memory_map.path
    ]


def test_errors_are_problem_documents(server):
    empty_group_response = server.client.post(
        "/v1/embeddings/ward/compare", json={"a": {"ids": []}, "b": {"categories": ["rest"]}}
    )
    assert (empty_group_response.status_code, empty_group_response.json()["field"]) == (422, "a")
    assert server.client.post("/v1/embeddings/ward/row", json={"id": "nobody"}).status_code == 422
    not_found_response = server.client.get("/v1/embeddings/wart/rows")
    assert (not_found_response.status_code, not_found_response.json()["cure"]) == (404, "Did you mean 'ward'?")


def test_lasso_selection_builds_tree_and_respects_filter(page, arrays, clusters_file):
    open_clusters(page)
    left_mask = np.less(Embeddings(clusters_file).get_points().x, 0.5)
    draw_lasso(page, -0.02, 0.5)
    draw_lasso(page, 0.5, 1.02)
    tree = page.get_by_role("group", name="Decision tree")
    expect(tree.locator("[data-argument]")).to_have_text(
        [
            re.compile(rf"lactate is at most 4\s*A {left_mask.sum()}\s*B 0\s*Marks group A"),
            re.compile(rf"lactate is over 4\s*A 0\s*B {(~left_mask).sum()}\s*Marks group B"),
        ]
    )
    expect(page.get_by_role("region", name="How they differ")).to_contain_text("can be told apart")

    page.get_by_role("button", name=re.compile("^True positive")).click()
    with page.expect_request("**/compare") as request_info:
        draw_lasso(page, 0.5, 1.02)
    assert (
        request_info.value.post_data_json["b"]["ids"]
        == arrays["ids"][~left_mask & (arrays["truth"] == "well")].tolist()
    )
    draw_lasso(page, -0.02, 1.02)
    expect(page.get_by_role("alert")).to_contain_text("The groups overlap")


def test_group_selection_supports_keyboard_and_german(page):
    open_clusters(page)
    page.get_by_role("combobox", name="Group A").select_option("true_positive")
    page.get_by_role("combobox", name="Group B").select_option("false_positive")
    expect(page.get_by_role("region", name="How they differ")).to_contain_text("cannot be told apart")
    page.get_by_role("combobox", name="Group B").select_option("rest")
    for key in ["+", "+", "+", *["ArrowLeft"] * 11, "a"]:
        page.get_by_role("application").press(key)
    expect(page.get_by_role("region", name="How they differ")).to_contain_text("lactate is at most")
    page.get_by_role("combobox", name="Language").select_option("de")
    expect(page.get_by_role("region", name="Der Unterschied")).to_contain_text("lassen sich unterscheiden")
    with page.expect_download() as download_info:
        page.get_by_role("button", name="Pfade als Regeln speichern").click()
    assert "then: group_a" in download_info.value.path().read_text()
    page.get_by_label("Gruppe A: oder Kennungen").fill("p1, p2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("too few rows for cross-validation: 2")


def test_point_click_shows_row_explanation(page, ward_directory, server):
    embeddings = Embeddings(ward_directory / "ward.npz")
    points = embeddings.get_points()
    coordinates = np.column_stack([points.x, points.y])
    isolated_index = np.sort(np.linalg.norm(coordinates[:, None] - coordinates, axis=2), axis=1)[:, 1].argmax()
    row_id = embeddings.get_rows().ids[isolated_index]
    page.mouse.click(*to_page_coordinates(page, *coordinates[isolated_index]))
    explanation = server.client.post("/v1/embeddings/ward/row", json={"id": row_id}).json()["explanation"]
    expect(page.get_by_role("region", name=f"Row {row_id}")).to_contain_text(explanation["sentences"][0]["text"])
