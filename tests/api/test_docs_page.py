from playwright.sync_api import expect

from support.browser import launch_chromium, open_page


def test_swagger_ui_executes_the_example_unchanged(server):
    with launch_chromium() as browser, open_page(browser, f"{server.url}/docs") as page:
        operation = page.locator(".opblock", has=page.locator('[data-path="/v1/packs/{pack}/explain"]'))
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
        expect(operation.get_by_placeholder("pack")).to_have_value("tloc")
        with page.expect_response("**/v1/packs/tloc/explain") as response:
            operation.get_by_role("button", name="Execute").click()
        assert response.value.json()["prediction"]["top"] == "syncope"
