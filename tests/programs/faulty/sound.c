int sound_answer(void) {
  return 42;
}
