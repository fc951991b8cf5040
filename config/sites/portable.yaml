description: A borrowed machine with an NVIDIA A100, H100 or H200, reached with a kit
extends: local
gpu:
  arch: [sm_80, sm_90]
# Managed memory can hang a card that you cannot reset.
exclude_memory: [managed]
