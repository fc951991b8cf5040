int uncompilable_answer(void) {
  return never_declared;
}
