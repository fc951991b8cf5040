int never_defined(void);
int unlinkable_answer(void) {
  return never_defined();
}
