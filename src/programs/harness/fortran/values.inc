  ! c/harness.h's input_value (for an index that counts from 1) and differs. They are included, not
  ! used from a module, so that they are inlined as in C and the host phases cost about the same.
  pure real(dp) function input_value(index, seed)
    integer(i8), intent(in) :: index, seed
    integer(i8), parameter :: mask = 2_i8**20 - 1
    integer(i8) :: bits
    bits = iand(iand(index - 1, mask) * 648055 + ishft(index - 1, -20) * 40503 + seed, mask)
    input_value = 1 + int(bits) * (1.0_dp / 2**20)
  end function input_value

  pure integer(i8) function differs(value, expected, tolerance)
    real(dp), intent(in) :: value, expected, tolerance
    differs = merge(1, 0, ibits(transfer(value, 0_i8), 52, 11) == 2047 &
                    .or. abs(value - expected) > tolerance * abs(expected))
  end function differs
