#include "os/udp.h"

#include "base/memory.h"

#include <uv.h>

enum { QUEUED_BYTES = 1 << 20 };

struct Udp {
  uv_loop_t loop;
  uv_udp_t socket;
  char *packet; // where the next one goes; NULL once it has come
  ptrdiff_t size;
};

static bool read_address(const char *host, int port, struct sockaddr_storage *address) {
  return uv_ip4_addr(host, port, (struct sockaddr_in *)address) == 0 ||
         uv_ip6_addr(host, port, (struct sockaddr_in6 *)address) == 0;
}

bool udp_is_address(const char *host) { return read_address(host, 0, &(struct sockaddr_storage){0}); }

// With no room offered, libuv leaves the other packets in the system's queue.
static void offer_room(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
  (void)suggested;
  const Udp *udp = socket->data;
  *room = uv_buf_init(udp->packet, udp->packet ? UDP_MAX_PACKET : 0);
}

static void take_packet(uv_udp_t *socket, ssize_t size, const uv_buf_t *room, const struct sockaddr *sender,
                        unsigned flags) {
  (void)room, (void)flags;
  if (size < 0 || !sender) return;
  Udp *udp = socket->data;
  udp->size = size;
  udp->packet = NULL;
}

Udp *udp_listen(const char *host, int port, Error *error) {
  Udp *udp = memory_new(1, sizeof *udp);
  int result = uv_loop_init(&udp->loop);
  if (result != 0) {
    free(udp);
    error_set(error, "%s", uv_strerror(result));
    return NULL;
  }
  struct sockaddr_storage address = {0};
  read_address(host, port, &address);
  uv_udp_init(&udp->loop, &udp->socket);
  udp->socket.data = udp;
  result = uv_udp_bind(&udp->socket, (struct sockaddr *)&address, 0);
  if (result == 0) result = uv_udp_recv_start(&udp->socket, offer_room, take_packet);
  uv_recv_buffer_size((uv_handle_t *)&udp->socket, &(int){QUEUED_BYTES});
  if (result == 0) return udp;
  udp_close(udp);
  error_set(error, "%s", uv_strerror(result));
  return NULL;
}

ptrdiff_t udp_receive(Udp *udp, char packet[UDP_MAX_PACKET]) {
  udp->packet = packet;
  udp->size = -1;
  uv_run(&udp->loop, UV_RUN_NOWAIT);
  return udp->size;
}

void udp_close(Udp *udp) {
  if (!udp) return;
  uv_close((uv_handle_t *)&udp->socket, NULL);
  uv_run(&udp->loop, UV_RUN_DEFAULT);
  uv_loop_close(&udp->loop);
  free(udp);
}
