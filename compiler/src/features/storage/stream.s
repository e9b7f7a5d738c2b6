; A slot's bytes, followed by their checksum, on any medium. The medium has the `medium_` routines and
; storage_read_drop. All of them destroy A, X and Y.

CRC_POLYNOMIAL = $1021

.segment "BSS"
storage_fault:  .res 1
storage_slot:   .res 1
storage_sum:    .res 2

.segment "CODE"

; In: A = a slot.
.proc storage_write_open ; cold
    jsr storage_begin
    jmp medium_write_open
.endproc

; In: A = a byte.
.proc storage_put ; cold
    ldx storage_fault
    bne @done
    jsr storage_sum_add
    jmp medium_put
@done:
    rts
.endproc

.proc storage_write_close ; cold
    lda storage_sum+1
    jsr storage_put         ; this moves the sum's low byte up
    lda storage_sum+1
    jsr storage_put
.if ::HAS_FRAMES
    jsr medium_write_close
    jmp frames_start
.else
    jmp medium_write_close
.endif
.endproc

; In: A = a slot.
.proc storage_read_open ; cold
    jsr storage_begin
    jmp medium_read_open
.endproc

; Out: A = the next byte.
.proc storage_get ; cold
    ldx storage_fault
    bne @failed
    jsr medium_get
    bcc storage_sum_add
    lda #STORAGE_FAULT_DAMAGED
    sta storage_fault
@failed:
    lda #0
    rts
.endproc

.proc storage_read_close ; cold
    jsr storage_get
    jsr storage_get
    lda storage_sum         ; bytes and their own sum add up to 0
    ora storage_sum+1
    beq @is_sound
    lda #STORAGE_FAULT_DAMAGED
    jsr storage_fail
@is_sound:
    jmp storage_read_drop
.endproc

; In: A = a slot.
.proc storage_begin ; cold
    sta storage_slot
    ldx #STORAGE_FAULT_NONE
    stx storage_fault
    ldx #$ff
    stx storage_sum
    stx storage_sum+1
    rts
.endproc

; In: A = a fault, or none.  Out: A = the first fault, and Z set if there is none.  Keeps the carry.
.proc storage_fail ; cold
    ldx storage_fault
    bne @is_known
    sta storage_fault
@is_known:
    lda storage_fault
    rts
.endproc

; In: A = a byte.  Takes it into the CRC-16.  Keeps A.
.proc storage_sum_add
    pha
    eor storage_sum+1
    ldx #8
@bit:
    asl storage_sum
    rol
    bcc @next
    tay
    lda storage_sum
    eor #<CRC_POLYNOMIAL
    sta storage_sum
    tya
    eor #>CRC_POLYNOMIAL
@next:
    dex
    bne @bit
    sta storage_sum+1
    pla
    rts
.endproc
