"""Conditions that a real server cannot produce. These tests call the middleware in-process, without a socket."""

import asyncio

import httpx

from argxai.api.executors import InlineExecutor
from argxai.api.middleware import RequestMiddleware
from argxai.api.settings import load_settings
from support.problems import assert_problem_response


async def raise_error_with_body(scope, receive, send):
    raise KeyError((await receive())["body"].decode())


def send_request(url, **settings):
    async def post_body():
        transport = httpx.ASGITransport(
            RequestMiddleware(raise_error_with_body, load_settings(**settings), InlineExecutor(1))
        )
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post(url, content="sweating", headers={"Host": "localhost", "X-Request-ID": "r1"})

    return asyncio.run(post_body())


def test_unexpected_error_is_logged_with_traceback_and_without_message(caplog):
    response = send_request("http://127.0.0.1/")
    assert "r1" in assert_problem_response(response, 500)["cure"]
    assert "id=r1 fault=KeyError" in caplog.text and "in raise_error_with_body" in caplog.text
    assert "sweating" not in caplog.text + response.text


def test_connections_close_more_often_at_longer_queue():
    def count_closed_connections(queue_length):
        executor = InlineExecutor(100)
        executor.queue_length = queue_length
        return sum(executor.should_close_connection() for _ in range(1000))

    assert (
        count_closed_connections(0)
        == count_closed_connections(2)
        == 0
        < count_closed_connections(4)
        < count_closed_connections(8)
        < count_closed_connections(16) / 3
    )


def test_external_interface_requires_api_key_under_another_server():
    assert "ARGXAI_API_KEY" in assert_problem_response(send_request("http://192.0.2.1/"), 403)["cure"]
    assert_problem_response(send_request("http://192.0.2.1/", api_key="secret"), 500)
