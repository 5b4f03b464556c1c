def assert_problem_response(response, status, field=None):
    """Assert that `response` is an RFC 9457 document with this `status` and `field`, and return the document."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    document = response.json()
    assert document["status"] == status
    assert document["type"] and document["title"] and document["detail"]
    assert document["field"] == field
    return document
