; Brings a part of the game from its disk into the window, by the KERNAL's LOAD, which speeders take over.
;
; A part's file loads so that it ends with the window. Its last four bytes are its own address, and two that make
; both sums of the file come to 0. The file's name tells the part and the build, so no other disk has it.

PART_WINDOW_END = PART_WINDOW + PART_WINDOW_BYTES
PART_ADDRESS    = PART_WINDOW_END - 4
NAME_BYTES      = 16
NUMBER_IN_NAME  = 5
NOTICE_ROW      = SCREEN_COLUMNS * (SCREEN_ROWS - 1)

; The offsets of the rows in disk_notices.
NOTICE_LOADING      = 0 * SCREEN_COLUMNS
NOTICE_NO_DRIVE     = 1 * SCREEN_COLUMNS
NOTICE_WRONG_DISK   = 2 * SCREEN_COLUMNS
NOTICE_READ_ERROR   = 3 * SCREEN_COLUMNS

LOAD_END            = $ae
MESSAGE_MODE        = $9d
STOP_HOOK           = $0328
KERNAL_LOAD         = $ffd5
ERROR_BREAK         = 0
ERROR_NO_DEVICE     = 5

part_sum            = unpack_copy
part_sum_of_sums    = unpack_copy+1

.segment "LOWBSS"
part_file_name:     .res NAME_BYTES
load_place:         .res 1      ; the low byte of LOAD_END when the last byte was due
load_tries:         .res 1      ; for that byte

.segment "BSS"
part_wanted:        .res 1
covered_codes:      .res SCREEN_COLUMNS
covered_colours:    .res SCREEN_COLUMNS

.segment "STARTUP"

; The build's mark is filled in when the parts are linked.
part_name_pattern:
    .byte 'P', 'A', 'R', 'T', ' ', '0', '0', ' '
@build:
    .res 8

; LOAD, with both ROMs in, as speeders expect.  Out: the carry and A as LOAD leaves them.
.proc part_read
    lda #WITH_ROMS
    sta PROCESSOR_PORT
    lda MESSAGE_MODE
    pha
    lda STOP_HOOK
    pha
    lda STOP_HOOK+1
    pha
    lda #<load_watch
    sta STOP_HOOK
    lda #>load_watch
    sta STOP_HOOK+1
    lda #0
    sta MESSAGE_MODE
    sta load_place
    sta load_tries
    jsr KERNAL_LOAD
    tax
    pla
    sta STOP_HOOK+1
    pla
    sta STOP_HOOK
    pla
    sta MESSAGE_MODE
    lda #WITHOUT_ROMS
    sta PROCESSOR_PORT
    txa
    rts
.endproc

; LOAD asks this before each byte, in place of looking at RUN/STOP.  Out: Z set to break off.
; After a read error LOAD would ask for the same byte for ever, and a damaged file could load anywhere.
.proc load_watch
    lda LOAD_END+1
    cmp #>PART_WINDOW
    bcc @break_off
    cmp #>PART_WINDOW_END
    bcs @break_off
    lda LOAD_END
    cmp load_place
    sta load_place
    beq @count
    lda #0
    sta load_tries
@count:
    inc load_tries
    rts
@break_off:
    lda #0
    rts
.endproc

.segment "CODE"

; In: A = a part.  Returns once it is in the window, with the screen as it was.  Destroys A, X, Y.
.proc part_load
    cmp part_present
    beq @done
    sta part_wanted
.if ::HAS_FRAMES
    jsr frames_stop
.endif
    lda #0
    sta part_present
    ldx #SCREEN_COLUMNS-1
@cover:
    lda SCREEN + NOTICE_ROW,x
    sta covered_codes,x
    lda COLOUR_RAM + NOTICE_ROW,x
    sta covered_colours,x
    dex
    bpl @cover
@try:
    ldx #NOTICE_LOADING
    jsr notice_show
    jsr part_fetch
    bcc @fetched
    jsr notice_show
    lda #0
    sta KEYS_WAITING        ; what was typed before the notice is no answer to it
    jsr key_wait
    jmp @try
@fetched:
    lda #<PART_WINDOW
    sta unpack_to
    lda #>PART_WINDOW
    sta unpack_to+1
    lda PART_ADDRESS
    sta unpack_from
    lda PART_ADDRESS+1
    sta unpack_from+1
    jsr unpack
    lda part_wanted
    sta part_present
    ldx #SCREEN_COLUMNS-1
@uncover:
    lda covered_codes,x
    sta SCREEN + NOTICE_ROW,x
    lda covered_colours,x
    sta COLOUR_RAM + NOTICE_ROW,x
    dex
    bpl @uncover
.if ::HAS_FRAMES
    jsr frames_start
.endif
@done:
    rts
.endproc

; In: X = a notice.
.proc notice_show
    ldy #0
@cell:
    lda disk_notices,x
    sta SCREEN + NOTICE_ROW,y
    lda #INK_COLOUR
    sta COLOUR_RAM + NOTICE_ROW,y
    inx
    iny
    cpy #SCREEN_COLUMNS
    bne @cell
    rts
.endproc

; Loads the file of part_wanted.  Out: the carry set if that has failed, and then X = the notice that says why.
.proc part_fetch
    ldx #NAME_BYTES-1
@name:
    lda part_name_pattern,x
    sta part_file_name,x
    dex
    bpl @name
    lda part_wanted
    lsr
    lsr
    lsr
    lsr
    jsr hex_digit
    sta part_file_name + NUMBER_IN_NAME
    lda part_wanted
    and #$0f
    jsr hex_digit
    sta part_file_name + NUMBER_IN_NAME+1
    lda #NAME_BYTES
    ldx #<part_file_name
    ldy #>part_file_name
    jsr kernal_setnam
    jsr drive_number
    lda #1
    tay                     ; to the file's own address
    jsr kernal_setlfs
    jsr part_read
    bcc @check
    cmp #ERROR_BREAK        ; a speeder may ask load_watch once more after the last byte
    beq @check
    ldx #NOTICE_NO_DRIVE
    cmp #ERROR_NO_DEVICE
    beq @failed
    ldx #NOTICE_WRONG_DISK
@failed:
    sec
    rts
@check:
    jmp part_check
.endproc

; Out: the carry set unless a whole and sound file has been loaded, and X = NOTICE_READ_ERROR.
.proc part_check
    ldx #NOTICE_READ_ERROR
    lda LOAD_END
    bne @damaged
    sta unpack_to
    sta part_sum
    sta part_sum_of_sums
    lda LOAD_END+1
    cmp #>PART_WINDOW_END
    bne @damaged
    ldy PART_ADDRESS
    lda PART_ADDRESS+1
    sta unpack_to+1
    cmp #>PART_WINDOW
    bcc @damaged
    cmp #>PART_WINDOW_END
    bcs @damaged
@add:
    clc
    lda (unpack_to),y
    adc part_sum
    sta part_sum
    clc
    adc part_sum_of_sums
    sta part_sum_of_sums
    iny
    bne @add
    inc unpack_to+1
    lda unpack_to+1
    cmp #>PART_WINDOW_END
    bne @add
    lda part_sum
    ora part_sum_of_sums
    cmp #1
    rts
@damaged:
    sec
    rts
.endproc

; In: A = 0 to 15.  Out: A = its digit in PETSCII.
.proc hex_digit
    cmp #10
    bcc @decimal
    adc #'A' - '0' - 10 - 1
@decimal:
    adc #'0'
    rts
.endproc
