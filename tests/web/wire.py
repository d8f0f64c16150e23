"""Relays a page's `Session` stream through the test, which may read, change or drop messages."""

from landlord.v1.play_pb2 import SessionRequest, SessionResponse


def tap_sessions(page, on_request=None, on_response=None):
    """Each hook gets a message, and returns False to cut the connection. Reload the page after."""

    def connect(page_end):
        server_end = page_end.connect_to_server()

        def relay(kind, hook, to):
            def pass_on(data):
                message = kind.FromString(data)
                if hook and hook(message) is False:
                    page_end.close(code=3000)
                    server_end.close()
                else:
                    to.send(message.SerializeToString())

            return pass_on

        page_end.on_message(relay(SessionRequest, on_request, server_end))
        server_end.on_message(relay(SessionResponse, on_response, page_end))

    page.route_web_socket("**/Session", connect)
