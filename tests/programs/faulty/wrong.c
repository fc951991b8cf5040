int wrong_answer(void) {
  return 41;
}
