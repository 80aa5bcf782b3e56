// A page has no sockets.
#include "os/udp.h"

bool udp_is_address(const char *host) { return (void)host, false; }

Udp *udp_listen(const char *host, int port, Error *error) {
  error_set(error, "a web page cannot listen on %s:%d", host, port);
  return NULL;
}

ptrdiff_t udp_receive(Udp *udp, char packet[UDP_MAX_PACKET]) { return (void)udp, packet[0] = 0, -1; }

void udp_close(Udp *udp) { (void)udp; }
