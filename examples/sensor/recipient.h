/* The server's key and the seal to it. With POST_QUANTUM defined, they are hybrid. */
#pragma once
#include "../device/firmware/board.h"

#ifdef POST_QUANTUM
/* It is too long for the provisioning page, so run.ts links it into the firmware. */
extern const uint8_t SERVER_PUBLIC_KEY[CURVE9767_HYBRID_PUBLIC_KEY_BYTES];

typedef curve9767_hybrid_prepared_key server_tables;
#define SEAL_OVERHEAD CURVE9767_HYBRID_SEAL_OVERHEAD
#define prepare_server(tables) curve9767_hybrid_prepare(tables, SERVER_PUBLIC_KEY)
#define seal_to_server curve9767_hybrid_seal_prepared
#else
typedef curve9767_prepared_key server_tables;
#define SEAL_OVERHEAD CURVE9767_SEAL_OVERHEAD
#define prepare_server(tables) curve9767_ecdh_prepare(tables, board_provisioning()->gateway)
#define seal_to_server curve9767_seal_prepared
#endif
