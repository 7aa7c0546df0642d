/* Ed25519's operations. */
#pragma once
#include "../../runtime/handler.h"
#include "combined.h"
#include "signing.h"
