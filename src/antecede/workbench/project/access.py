"""Access tokens. Each one opens one layer, and is the secret part of a personal link."""

import hashlib
import secrets
from typing import Any

from antecede.workbench.storage.store import Store


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def create_token(store: Store, layer: str) -> str:
    """Store only the digest, so that a copy of the project grants no access to a server."""
    token = secrets.token_urlsafe(24)
    sql = "INSERT INTO tokens VALUES (?, ?, CURRENT_TIMESTAMP, NULL)"
    store.query(sql, _hash_token(token), layer)
    return token


def find_layer(store: Store, token: str) -> str | None:
    sql = "SELECT layer FROM tokens WHERE digest = ?"
    layer: str | None = store.query_value(sql, _hash_token(token))
    return layer


def record_use(store: Store, token: str) -> None:
    sql = "UPDATE tokens SET last_used = CURRENT_TIMESTAMP WHERE digest = ?"
    store.query(sql, _hash_token(token))


def list_tokens(store: Store, current_token: str) -> list[dict[str, Any]]:
    """Return the valid tokens, newest first. Times are in UTC; `id` is the token's digest."""
    sql = "SELECT digest, layer, created, last_used, digest = ? FROM tokens ORDER BY rowid DESC"
    names = "id", "layer", "created", "last_used", "is_current"
    rows = store.query(sql, _hash_token(current_token))
    return [dict(zip(names, row, strict=True)) for row in rows]


def revoke_tokens(store: Store, token_ids: list[str], current_token: str) -> None:
    """The caller's own token is never revoked, so that the project keeps a manager."""
    with store.begin_transaction():
        for token_id in set(token_ids) - {_hash_token(current_token)}:
            store.query("DELETE FROM tokens WHERE digest = ?", token_id)
